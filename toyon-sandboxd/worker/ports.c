/* Choosing among the sandbox's listeners, and connecting to one. */

#include <sys/socket.h>

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <errno.h>
#include <string.h>

#include "lib/cdefs.h"
#include "lib/fd.h"
#include "toyon-sandboxd/worker/listeners.h"
#include "toyon-sandboxd/worker/ports.h"

/* Debuggers, live reloading and databases that a dev server brings along. */
static bool
is_sideline(unsigned port)
{
	static const unsigned ports[] = { 1025, 2345, 3306, 5432, 5678, 6379,
		9229, 9230, 24678, 27017, 35729 };

	for (size_t i = 0; i < nitems(ports); i++)
		if (ports[i] == port)
			return true;
	return false;
}

static const struct listener *
choose(const struct port_search *search, struct listeners *all)
{
	const struct listener *best = NULL;

	for (size_t i = 0; i < all->count; i++)
		if (all->list[i].port == search->port)
			return &all->list[i];

	if (search->ancestor != 0 && all->count > 0)
		listeners_mark(all, search->ancestor);
	for (size_t i = 0; i < all->count; i++) {
		const struct listener *l = &all->list[i];

		if (l->owned && !is_sideline(l->port) &&
		    (search->only == 0 || l->port == search->only) &&
		    (search->any || l->port < listeners_first_chosen) &&
		    (best == NULL || l->port < best->port))
			best = l;
	}
	return best;
}

/* A listener on all addresses is reached by loopback. */
static int
connect_to(const struct listener *l)
{
	struct sockaddr_in v4 = { .sin_family = AF_INET,
		.sin_port = htons((uint16_t)l->port) };
	struct sockaddr_in6 v6 = { .sin6_family = AF_INET6,
		.sin6_port = v4.sin_port,
		.sin6_addr = l->address };
	bool is_v4 = l->family == AF_INET;
	int on = 1, sock = fd_tcp_socket(l->family);

	if (sock == -1)
		return -1;

	memcpy(&v4.sin_addr, &l->address, sizeof(v4.sin_addr));
	if (v4.sin_addr.s_addr == INADDR_ANY)
		v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	if (IN6_IS_ADDR_UNSPECIFIED(&v6.sin6_addr))
		v6.sin6_addr = in6addr_loopback;
	setsockopt(sock, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
	if (connect(sock,
		is_v4 ? (struct sockaddr *)&v4 : (struct sockaddr *)&v6,
		is_v4 ? sizeof(v4) : sizeof(v6)) == -1 &&
	    errno != EINPROGRESS)
		fd_close(&sock);
	return sock;
}

unsigned
ports_find(const struct port_search *search, int *sock)
{
	static struct listeners all;
	const struct listener *found;

	listeners_list(&all);
	if ((found = choose(search, &all)) == NULL ||
	    (sock != NULL && (*sock = connect_to(found)) == -1))
		return 0;
	return found->port;
}
