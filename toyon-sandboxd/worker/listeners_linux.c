/*
 * Finding listeners.  Only those that the kernel lists are connected to: a
 * closed port on loopback could lead out, to a service of the machine.
 */

#include <sys/socket.h>

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <linux/inet_diag.h>
#include <linux/sock_diag.h>

#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/strv.h"
#include "lib/system/netlink.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/listeners.h"

#define PROCESSES_MAX 256

const unsigned listeners_first_chosen = 32768;

static void
add_listener(const struct nlmsghdr *message, void *arg)
{
	const struct inet_diag_msg *found = netlink_head(message,
	    sizeof(*found));
	struct listeners *all = arg;
	struct listener *l;

	/* Port 1 is where egress takes connections. */
	if (found == NULL || ntohs(found->id.idiag_sport) <= 1 ||
	    all->count == LISTENERS_MAX)
		return;
	l = &all->list[all->count++];
	*l = (struct listener){ found->idiag_family,
		ntohs(found->id.idiag_sport), .key = found->idiag_inode };
	memcpy(&l->address, found->id.idiag_src, sizeof(l->address));
}

void
listeners_list(struct listeners *all)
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
			all->list[j].owned |= all->list[j].key == inode;
	}
	globfree(&links);
}

static bool
passes(const char *pid, listeners_test *test)
{
	char args[4 * KB], *path = xasprintf("/proc/%s/cmdline", pid);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t len = fd != -1 ? read(fd, args, sizeof(args)) : -1;

	fd_close(&fd);
	free(path);
	return len > 0 && test(args, (size_t)len);
}

bool
listeners_mark(struct listeners *all, pid_t keeper, listeners_test *test)
{
	struct strv others = { 0 }, family = { 0 };
	bool found;

	strv_addf(test != NULL ? &others : &family, "%d", (int)keeper);
	for (size_t i = 0; i < others.n && i < PROCESSES_MAX; i++)
		if (passes(others.v[i], test))
			strv_add(&family, others.v[i]);
		else
			add_children(others.v[i], &others);

	for (size_t i = 0; i < family.n && i < PROCESSES_MAX; i++) {
		mark_sockets(family.v[i], all);
		add_children(family.v[i], &family);
	}
	found = family.n > 0;
	strv_free(&family);
	strv_free(&others);
	return found;
}
