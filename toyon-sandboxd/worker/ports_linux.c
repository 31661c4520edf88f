/*
 * Finding listeners.  Only those that the kernel lists are connected to: a
 * closed port on loopback could lead out, to a service of the machine.
 */

#include <sys/socket.h>

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <linux/inet_diag.h>
#include <linux/sock_diag.h>

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/netlink.h"
#include "lib/strv.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/ports.h"

#define LISTENERS_MAX 256
#define PROCESSES_MAX 256

#define FIRST_CHOSEN_BY_KERNEL 32768

struct listeners {
	struct inet_diag_msg list[LISTENERS_MAX];
	bool owned[LISTENERS_MAX];
	size_t count;
};

static unsigned
port_of(const struct inet_diag_msg *listener)
{
	return ntohs(listener->id.idiag_sport);
}

static void
add_listener(const struct nlmsghdr *message, void *arg)
{
	const struct inet_diag_msg *listener = netlink_head(message,
	    sizeof(*listener));
	struct listeners *all = arg;

	/* Port 1 is where egress takes connections. */
	if (listener != NULL && port_of(listener) > 1 &&
	    all->count < LISTENERS_MAX) {
		all->owned[all->count] = false;
		all->list[all->count++] = *listener;
	}
}

static void
list_listeners(struct listeners *all)
{
	static const uint8_t families[] = { AF_INET, AF_INET6 };
	int sock = netlink_open(NETLINK_SOCK_DIAG);

	all->count = 0;
	for (size_t i = 0; i < nitems(families) && sock != -1; i++) {
		struct inet_diag_req_v2 wanted = { .sdiag_family = families[i],
			.sdiag_protocol = IPPROTO_TCP,
			.idiag_states = 1U << TCP_LISTEN };
		struct netlink request = { 0 };

		netlink_begin(&request, SOCK_DIAG_BY_FAMILY, NLM_F_DUMP,
		    &wanted, sizeof(wanted));
		netlink_ask(sock, &request, add_listener, all);
	}
	fd_close(&sock);
}

static void
list_in_proc(const char *pid, const char *pattern, glob_t *found)
{
	char *whole = xasprintf("/proc/%s/%s", pid, pattern);

	*found = (glob_t){ 0 };
	glob(whole, GLOB_NOSORT, NULL, found);
	free(whole);
}

static void
add_children(const char *pid, struct strv *family)
{
	glob_t files;

	list_in_proc(pid, "task/*/children", &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		struct buf children = { 0 };

		if (file_read(files.gl_pathv[i], &children, 16 * KB) == 0)
			strv_split(family, buf_str(&children), " ");
		buf_free(&children);
	}
	globfree(&files);
}

static void
mark_sockets(const char *pid, struct listeners *all)
{
	glob_t links;

	list_in_proc(pid, "fd/*", &links);
	for (size_t i = 0; i < links.gl_pathc; i++) {
		char target[32] = "";
		unsigned long inode;

		if (readlink(links.gl_pathv[i], target, sizeof(target) - 1) ==
			-1 ||
		    !text_starts(target, "socket:["))
			continue;
		inode = strtoul(target + strlen("socket:["), NULL, 10);
		for (size_t j = 0; j < all->count; j++)
			all->owned[j] |= all->list[j].idiag_inode == inode;
	}
	globfree(&links);
}

static void
mark_owned(pid_t ancestor, struct listeners *all)
{
	struct strv family = { 0 };

	strv_addf(&family, "%d", (int)ancestor);
	for (size_t i = 0; i < family.n && i < PROCESSES_MAX; i++) {
		mark_sockets(family.v[i], all);
		add_children(family.v[i], &family);
	}
	strv_free(&family);
}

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

static const struct inet_diag_msg *
choose(const struct port_search *search, struct listeners *all)
{
	const struct inet_diag_msg *best = NULL;

	for (size_t i = 0; i < all->count; i++)
		if (port_of(&all->list[i]) == search->port)
			return &all->list[i];

	if (search->ancestor != 0 && all->count > 0)
		mark_owned(search->ancestor, all);
	for (size_t i = 0; i < all->count; i++) {
		unsigned port = port_of(&all->list[i]);

		if (all->owned[i] && !is_sideline(port) &&
		    (search->any || port < FIRST_CHOSEN_BY_KERNEL) &&
		    (best == NULL || port < port_of(best)))
			best = &all->list[i];
	}
	return best;
}

/* The kernel takes the address of a listener on all of them for loopback. */
static int
connect_to(const struct inet_diag_msg *listener)
{
	struct sockaddr_in v4 = { AF_INET, listener->id.idiag_sport,
		{ listener->id.idiag_src[0] } };
	struct sockaddr_in6 v6 = { AF_INET6, listener->id.idiag_sport };
	bool is_v4 = listener->idiag_family == AF_INET;
	int on = 1,
	    sock = socket(listener->idiag_family,
		SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (sock == -1)
		return -1;

	memcpy(&v6.sin6_addr, listener->id.idiag_src, sizeof(v6.sin6_addr));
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
	const struct inet_diag_msg *found;

	list_listeners(&all);
	if ((found = choose(search, &all)) == NULL ||
	    (sock != NULL && (*sock = connect_to(found)) == -1))
		return 0;
	return port_of(found);
}
