/* TCP ports: a socket's own, and a free one on a loopback that is shared. */

#include <sys/socket.h>

#include <netinet/in.h>

#include <stdbool.h>

#include "lib/fd.h"
#include "lib/port.h"

static bool
answers(int family, const void *address, socklen_t len)
{
	int sock = socket(family, SOCK_STREAM, 0);
	bool connected = sock != -1 && connect(sock, address, len) == 0;

	fd_close(&sock);
	return connected;
}

/* Binding would also fail while the last run's connections linger. */
unsigned
port_free(unsigned wanted)
{
	struct sockaddr_in v4 = { .sin_family = AF_INET,
		.sin_port = htons((uint16_t)wanted),
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	const struct sockaddr_in6 v6 = { .sin6_family = AF_INET6,
		.sin6_port = v4.sin_port,
		.sin6_addr = IN6ADDR_LOOPBACK_INIT };
	socklen_t len = sizeof(v4);
	int sock;

	if (!answers(AF_INET, &v4, len) && !answers(AF_INET6, &v6, sizeof(v6)))
		return wanted;

	v4.sin_port = 0;
	if ((sock = socket(AF_INET, SOCK_STREAM, 0)) != -1 &&
	    bind(sock, (struct sockaddr *)&v4, len) == 0)
		getsockname(sock, (struct sockaddr *)&v4, &len);
	fd_close(&sock);
	return ntohs(v4.sin_port);
}

/* Both families have the port in the same place. */
unsigned
port_of(int sock)
{
	struct sockaddr_in6 own = { 0 };
	socklen_t len = sizeof(own);

	if (getsockname(sock, (struct sockaddr *)&own, &len) == -1 ||
	    (own.sin6_family != AF_INET && own.sin6_family != AF_INET6))
		return 0;
	return ntohs(own.sin6_port);
}
