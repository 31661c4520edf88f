/* TCP ports of loopback: binding one, finding a free one, a socket's own. */

#include <sys/socket.h>

#include <netinet/in.h>

#include <stdbool.h>

#include "lib/fd.h"
#include "lib/port.h"

union address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

static socklen_t
loopback(union address *to, int family, unsigned port)
{
	if (family == AF_INET6) {
		to->v6 = (struct sockaddr_in6){ .sin6_family = AF_INET6,
			.sin6_port = htons((uint16_t)port),
			.sin6_addr = IN6ADDR_LOOPBACK_INIT };
		return sizeof(to->v6);
	}
	to->v4 = (struct sockaddr_in){ .sin_family = AF_INET,
		.sin_port = htons((uint16_t)port),
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	return sizeof(to->v4);
}

int
port_bind(int family, unsigned port)
{
	union address address;
	socklen_t len = loopback(&address, family, port);
	int sock = socket(family, SOCK_STREAM, 0), on = 1;

	if (sock == -1 ||
	    setsockopt(sock, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) == -1 ||
	    bind(sock, &address.any, len) == -1)
		fd_close(&sock);
	else
		fd_unpaced(sock);
	return sock;
}

static bool
answers(int family, unsigned port)
{
	union address address;
	socklen_t len = loopback(&address, family, port);
	int sock = socket(family, SOCK_STREAM, 0);
	bool connected = sock != -1 && connect(sock, &address.any, len) == 0;

	fd_close(&sock);
	return connected;
}

/* Binding would also fail while the last run's connections linger. */
unsigned
port_free(unsigned wanted)
{
	unsigned port;
	int sock;

	if (!answers(AF_INET, wanted) && !answers(AF_INET6, wanted))
		return wanted;
	if ((sock = port_bind(AF_INET, 0)) == -1)
		return 0;
	port = port_of(sock);
	fd_close(&sock);
	return port;
}

/* Both families have the port in the same place. */
unsigned
port_of(int sock)
{
	union address own = { 0 };
	socklen_t len = sizeof(own);

	if (getsockname(sock, &own.any, &len) == -1 ||
	    (own.any.sa_family != AF_INET && own.any.sa_family != AF_INET6))
		return 0;
	return ntohs(own.v4.sin_port);
}
