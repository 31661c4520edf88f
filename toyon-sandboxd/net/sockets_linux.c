/* The sockets by which egress, outside the network, is reached from inside. */

#include <sys/socket.h>

#include <arpa/inet.h>
#include <netinet/in.h>

#include "lib/file.h"
#include "lib/terms/net.h"
#include "toyon-sandboxd/net/steps.h"

#define DNS_PORT 53

static int
open_socket(int family, int type)
{
	return step_check(socket(family, type | SOCK_CLOEXEC | SOCK_NONBLOCK,
			      0),
	    "open a socket");
}

static void
bind_ipv4(int sock, const char *text, uint16_t port)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
		.sin_port = htons(port) };

	inet_pton(AF_INET, text, &address.sin_addr);
	step_check(bind(sock, (struct sockaddr *)&address, sizeof(address)),
	    "bind an IPv4 socket");
}

static void
bind_ipv6(int sock, const char *text, uint16_t port)
{
	struct sockaddr_in6 address = { .sin6_family = AF_INET6,
		.sin6_port = htons(port) };

	inet_pton(AF_INET6, text, &address.sin6_addr);
	step_check(bind(sock, (struct sockaddr *)&address, sizeof(address)),
	    "bind an IPv6 socket");
}

/* It may be built out of the kernel, or turned off for every interface. */
bool
sockets_have_ipv6(void)
{
	struct buf setting = { 0 };
	bool on = file_read("/proc/sys/net/ipv6/conf/lo/disable_ipv6", &setting,
		      KB) == 0 &&
	    buf_str(&setting)[0] == '0';

	buf_free(&setting);
	return on;
}

int
sockets_dns(void)
{
	int sock = open_socket(AF_INET, SOCK_DGRAM);

	bind_ipv4(sock, NET_RESOLVER, DNS_PORT);
	return sock;
}

/* A transparent socket may take a connection that was made to any address. */
int
sockets_listener(int family)
{
	int sock = open_socket(family, SOCK_STREAM), on = 1;

	step_check(setsockopt(sock, SOL_IP, IP_TRANSPARENT, &on, sizeof(on)),
	    "set IP_TRANSPARENT");

	/* Or each would keep the worktree's servers off the port it went to. */
	step_check(setsockopt(sock, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)),
	    "set SO_REUSEADDR");

	if (family == AF_INET)
		bind_ipv4(sock, LISTENER_IPV4, LISTENER_PORT);
	else
		bind_ipv6(sock, LISTENER_IPV6, LISTENER_PORT);
	step_check(listen(sock, SOMAXCONN), "listen");
	return sock;
}
