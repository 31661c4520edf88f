/*
 * Finding listeners among the descriptors of the sandbox's processes.  Loopback
 * is the whole machine's, so what listens elsewhere must not be taken for ours.
 */

#include <sys/sysctl.h>
#include <sys/types.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/system/libproc.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/listeners.h"

#define GENERATIONS_MAX 64

const unsigned listeners_first_chosen = 49152;

static void
add_listener(struct listeners *all, pid_t pid, const struct in_sockinfo *in)
{
	struct listener *l = &all->list[all->count++];
	bool is_v4 = !(in->insi_vflag & INI_IPV6);

	*l = (struct listener){ is_v4 ? AF_INET : AF_INET6,
		ntohs((uint16_t)in->insi_lport), .key = (uint32_t)pid };
	if (is_v4)
		memcpy(&l->address, &in->insi_laddr.ina_46.i46a_addr4,
		    sizeof(struct in_addr));
	else
		l->address = in->insi_laddr.ina_6;
}

static void
add_process(struct listeners *all, pid_t pid)
{
	size_t count = 0;
	struct proc_fdinfo *fds = libproc_descriptors(pid, &count);
	struct socket_fdinfo info;
	const struct tcp_sockinfo *tcp = &info.psi.soi_proto.pri_tcp;

	for (size_t i = 0; i < count && all->count < LISTENERS_MAX; i++)
		if (fds[i].proc_fdtype == PROX_FDTYPE_SOCKET &&
		    proc_pidfdinfo(pid, fds[i].proc_fd, PROC_PIDFDSOCKETINFO,
			&info, sizeof(info)) == sizeof(info) &&
		    info.psi.soi_kind == SOCKINFO_TCP &&
		    tcp->tcpsi_state == TSI_S_LISTEN)
			add_listener(all, pid, &tcp->tcpsi_ini);
	free(fds);
}

void
listeners_list(struct listeners *all)
{
	pid_t *pids = libproc_others();

	all->count = 0;
	for (const pid_t *pid = pids; *pid != 0; pid++)
		if (kill(*pid, 0) == 0)
			add_process(all, *pid);
	free(pids);
}

/* An orphan is known by the session, which the keeper leads. */
static bool
descends(pid_t pid, pid_t keeper)
{
	struct proc_bsdshortinfo info;

	for (int up = 0; up < GENERATIONS_MAX && libproc_describe(pid, &info);
	     up++) {
		if (getsid(pid) == keeper)
			return true;
		pid = (pid_t)info.pbsi_ppid;
	}
	return false;
}

/* The kernel gives their number, the program's path and some NULs first. */
static bool
passes(pid_t pid, listeners_test *test)
{
	int name[] = { CTL_KERN, KERN_PROCARGS2, pid };
	size_t len = MB, at = sizeof(int);
	char *args = xcalloc(1, len);
	bool passed;

	if (sysctl(name, nitems(name), args, &len, NULL, 0) == -1)
		len = 0;
	while (at < len && args[at] != '\0')
		at++;
	while (at < len && args[at] == '\0')
		at++;
	passed = at < len && test(args + at, len - at);
	free(args);
	return passed;
}

static bool
is_or_descends(pid_t pid, pid_t ancestor)
{
	struct proc_bsdshortinfo info;

	for (int up = 0; up < GENERATIONS_MAX && pid != ancestor &&
	     libproc_describe(pid, &info);
	     up++)
		pid = (pid_t)info.pbsi_ppid;
	return pid == ancestor;
}

static bool
mark_passing(struct listeners *all, pid_t keeper, listeners_test *test)
{
	pid_t *pids = libproc_others();
	bool found = false;

	for (const pid_t *pid = pids; *pid != 0; pid++) {
		if (!descends(*pid, keeper) || !passes(*pid, test))
			continue;
		found = true;
		for (size_t i = 0; i < all->count; i++)
			all->list[i].owned |=
			    is_or_descends((pid_t)all->list[i].key, *pid);
	}
	free(pids);
	return found;
}

bool
listeners_mark(struct listeners *all, pid_t keeper, listeners_test *test)
{
	if (test != NULL)
		return mark_passing(all, keeper, test);

	for (size_t i = 0; i < all->count; i++)
		all->list[i].owned = descends((pid_t)all->list[i].key, keeper);
	return true;
}
