/* The desktop's browser, and whose a connection is, on macOS. */

#include <netinet/in.h>

#include <libproc.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/xmalloc.h"
#include "toyonctl/browser.h"

#define PROCESSES_MAX 16384
#define DESCRIPTORS_MAX 16384

/* Over ssh it would open on a screen that the user is not at. */
const char *
browser_opener(void)
{
	return getenv("SSH_CONNECTION") == NULL ? "/usr/bin/open" : NULL;
}

static bool
is_connection(pid_t pid, int fd, unsigned from, unsigned to)
{
	struct socket_fdinfo info;
	const struct tcp_sockinfo *tcp = &info.psi.soi_proto.pri_tcp;

	return proc_pidfdinfo(pid, fd, PROC_PIDFDSOCKETINFO, &info,
		   sizeof(info)) == sizeof(info) &&
	    info.psi.soi_kind == SOCKINFO_TCP &&
	    tcp->tcpsi_state == TSI_S_ESTABLISHED &&
	    tcp->tcpsi_ini.insi_laddr.ina_46.i46a_addr4.s_addr ==
	    htonl(INADDR_LOOPBACK) &&
	    ntohs((uint16_t)tcp->tcpsi_ini.insi_lport) == from &&
	    ntohs((uint16_t)tcp->tcpsi_ini.insi_fport) == to;
}

static bool
holds_connection(pid_t pid, unsigned from, unsigned to)
{
	struct proc_fdinfo *fds = xcalloc(DESCRIPTORS_MAX, sizeof(*fds));
	int count = proc_pidinfo(pid, PROC_PIDLISTFDS, 0, fds,
			DESCRIPTORS_MAX * sizeof(*fds)) /
	    (int)sizeof(*fds);
	bool found = false;

	for (int i = 0; i < count && !found; i++)
		found = fds[i].proc_fdtype == PROX_FDTYPE_SOCKET &&
		    is_connection(pid, fds[i].proc_fd, from, to);
	free(fds);
	return found;
}

bool
browser_is_users(unsigned from, unsigned to)
{
	pid_t *pids = xcalloc(PROCESSES_MAX, sizeof(*pids));
	int count = proc_listpids(PROC_UID_ONLY, getuid(), pids,
			PROCESSES_MAX * sizeof(*pids)) /
	    (int)sizeof(*pids);
	bool found = false;

	for (int i = 0; i < count && !found; i++)
		found = holds_connection(pids[i], from, to);
	free(pids);
	return found;
}
