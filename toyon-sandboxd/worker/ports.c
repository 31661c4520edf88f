/* Choosing among the sandbox's listeners, and connecting to one. */

#include <sys/socket.h>

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/cdefs.h"
#include "lib/fd.h"
#include "lib/path.h"
#include "lib/strv.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/listeners.h"
#include "toyon-sandboxd/worker/ports.h"

static bool
is_debugger_or_database(unsigned port)
{
	static const unsigned ports[] = { 1025, 2345, 3306, 5432, 5678, 6379,
		9229, 9230, 27017 };

	for (size_t i = 0; i < nitems(ports); i++)
		if (ports[i] == port)
			return true;
	return false;
}

/* A page may call one of these, but none is a page. */
static bool
is_live_reloading(unsigned port)
{
	return port == 24678 || port == 35729;
}

/* Some put their arguments into one, to have a title. */
static bool
serves_pages(const char *args, size_t len)
{
	const char *const *programs = ARGV("vite", "next", "nuxt", "nuxi",
	    "astro", "ng", "parcel", "react-router", "react-scripts",
	    "vue-cli-service", "webpack", "webpack-dev-server");
	struct strv words = { 0 };
	bool serves = false;

	for (size_t at = 0; at < len && words.n < 3;) {
		char *arg = xstrndup(args + at, strnlen(args + at, len - at));

		strv_split(&words, arg, " ");
		at += strlen(arg) + 1;
		free(arg);
	}
	for (size_t i = 0; i < words.n && i < 2 && !serves; i++) {
		const char *file = path_name(words.v[i]);
		const char *verb = strv_list(&words)[i + 1];
		char *name = xstrndup(file, strcspn(file, "."));

		serves = text_is_among(name, programs) &&
		    !text_is_among(verb, ARGV("build", "watch", "--watch"));
		free(name);
	}
	strv_free(&words);
	return serves;
}

static const struct listener *
lowest_owned(const struct port_search *search, const struct listeners *all)
{
	const struct listener *best = NULL;

	for (size_t i = 0; i < all->count; i++) {
		const struct listener *l = &all->list[i];

		if (l->owned && !is_debugger_or_database(l->port) &&
		    (search->only == 0 ? !is_live_reloading(l->port) :
					 l->port == search->only) &&
		    (search->any || l->port < listeners_first_chosen) &&
		    (best == NULL || l->port < best->port))
			best = l;
	}
	return best;
}

/* Under one command, an API often listens before the pages do, and lower. */
static const struct listener *
choose(const struct port_search *search, struct listeners *all)
{
	const struct listener *best;

	for (size_t i = 0; i < all->count; i++)
		if (all->list[i].port == search->port)
			return &all->list[i];
	if (search->ancestor == 0 || all->count == 0)
		return NULL;

	if (search->only == 0 &&
	    listeners_mark(all, search->ancestor, serves_pages) &&
	    ((best = lowest_owned(search, all)) != NULL ||
		search->awaits_pages))
		return best;
	listeners_mark(all, search->ancestor, NULL);
	return lowest_owned(search, all);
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
