/*
 * Finding listeners among the descriptors of the sandbox's processes.  Loopback
 * is the whole machine's, so what listens elsewhere must not be taken for ours.
 */

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/system/libproc.h"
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

void
listeners_mark(struct listeners *all, pid_t keeper)
{
	for (size_t i = 0; i < all->count; i++)
		all->list[i].owned = descends((pid_t)all->list[i].key, keeper);
}
