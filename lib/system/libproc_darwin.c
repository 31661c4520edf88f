/* Listing, signalling and outliving processes with libproc and kqueue. */

#include <sys/event.h>
#include <sys/proc.h>
#include <sys/wait.h>

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/system/libproc.h"
#include "lib/xmalloc.h"

/* Room for what is made between asking for a list's size and for the list. */
#define SPARE 64

/* A process that is stuck in the kernel never goes. */
#define KILL_ROUNDS 500
#define KILL_PAUSE_US 2000

pid_t *
libproc_others(void)
{
	int room = proc_listallpids(NULL, 0) + SPARE, count, kept = 0;
	pid_t *pids = xcalloc((size_t)room + 1, sizeof(*pids));

	if ((count = proc_listallpids(pids, room * (int)sizeof(*pids))) <= 0)
		fatal("cannot list the machine's processes");
	for (int i = 0; i < count; i++)
		if (pids[i] > 0 && pids[i] != getpid())
			pids[kept++] = pids[i];
	pids[kept] = 0;
	return pids;
}

bool
libproc_describe(pid_t pid, struct proc_bsdshortinfo *info)
{
	return proc_pidinfo(pid, PROC_PIDT_SHORTBSDINFO, 0, info,
		   sizeof(*info)) == sizeof(*info) &&
	    info->pbsi_status != SZOMB;
}

struct proc_fdinfo *
libproc_descriptors(pid_t pid, size_t *count)
{
	int size = proc_pidinfo(pid, PROC_PIDLISTFDS, 0, NULL, 0);
	struct proc_fdinfo *fds;

	if (size <= 0)
		return NULL;
	size += SPARE * (int)sizeof(*fds);
	fds = xcalloc(1, (size_t)size);
	if ((size = proc_pidinfo(pid, PROC_PIDLISTFDS, 0, fds, size)) <= 0) {
		free(fds);
		return NULL;
	}
	*count = (size_t)size / sizeof(*fds);
	return fds;
}

size_t
libproc_signal(bool (*chosen)(pid_t), int signal)
{
	pid_t *pids = libproc_others();
	struct proc_bsdshortinfo info;
	size_t count = 0;

	for (const pid_t *pid = pids; *pid != 0; pid++)
		if (chosen(*pid) && libproc_describe(*pid, &info) &&
		    kill(*pid, signal) == 0)
			count++;
	free(pids);
	return count;
}

void
libproc_kill(bool (*chosen)(pid_t))
{
	for (int round = 0;
	     round < KILL_ROUNDS && libproc_signal(chosen, SIGKILL) > 0;
	     round++)
		usleep(KILL_PAUSE_US);
}

/* One that cannot be watched has exited already. */
static pid_t
await_either(pid_t a, pid_t b)
{
	const pid_t both[] = { a, b };
	struct kevent event;
	int queue = kqueue();

	if (queue == -1)
		_exit(1);
	for (size_t i = 0; i < nitems(both); i++) {
		EV_SET(&event, both[i], EVFILT_PROC, EV_ADD, NOTE_EXIT, 0,
		    NULL);
		if (kevent(queue, &event, 1, NULL, 0, NULL) == -1)
			return both[i];
	}
	while (kevent(queue, NULL, 0, &event, 1, NULL) != 1)
		if (errno != EINTR)
			_exit(1);
	return (pid_t)event.ident;
}

bool
libproc_after_exit(pid_t other, void (*act)(pid_t, pid_t))
{
	pid_t self = getpid(), between = fork(), watcher;
	int status = -1;

	if (between != 0) {
		while (between != -1 && waitpid(between, &status, 0) == -1 &&
		    errno == EINTR)
			continue;
		return status == 0;
	}

	/* Out of reach of a signal to our group, before we go on. */
	setsid();
	closefrom(0);
	if ((watcher = fork()) == 0)
		act(self, await_either(self, other));
	_exit(watcher == -1);
}
