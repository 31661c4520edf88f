/* A process's dealings with macOS. */

#include <sys/event.h>

#include <errno.h>
#include <malloc/malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/system/libproc.h"
#include "lib/system/process.h"
#include "lib/xmalloc.h"

/* From <sys/ptrace.h>, which a cross-compiler does not have. */
#define PT_DENY_ATTACH 31
int ptrace(int request, pid_t, caddr_t, int);

#define PAUSE_MS 20

static int parting_signal;
static pid_t spared_group;

char *
process_executable(void)
{
	char path[PROC_PIDPATHINFO_MAXSIZE];

	if (proc_pidpath(getpid(), path, sizeof(path)) <= 0)
		fatal("cannot learn this program's path");
	return xstrdup(path);
}

/* Only crash reports show it: ps shows the executable's. */
void
process_name(const char *name)
{
	setprogname(xstrdup(name));
}

static void
signal_orphan(pid_t child, pid_t exited)
{
	if (exited != child)
		kill(child, parting_signal);
}

void
process_follow_parent(pid_t parent, int signal)
{
	parting_signal = signal;
	if (!libproc_after_exit(parent, signal_orphan) || getppid() != parent)
		_exit(1);
}

/* Orphans always go to launchd, so process_end_orphans has to look for them. */
void
process_adopt_orphans(void)
{
}

static bool
in_our_session(pid_t pid)
{
	return getsid(pid) == getpid();
}

/* Nothing tells us when a process that is not our child exits. */
void
process_end_orphans(unsigned grace_ms)
{
	for (unsigned waited = 0;
	     waited < grace_ms && libproc_signal(in_our_session, 0) > 0;
	     waited += PAUSE_MS)
		usleep(PAUSE_MS * 1000);
	libproc_kill(in_our_session);
}

void
process_forbid_tracing(void)
{
	if (ptrace(PT_DENY_ATTACH, 0, NULL, 0) == -1)
		fatal("cannot forbid tracing");
}

/*
 * A child that has exited cannot be watched, so the queue is set off by hand.
 */
int
process_watch(pid_t pid)
{
	struct kevent exit, now[2];
	int queue = kqueue();

	EV_SET(&exit, pid, EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, NULL);
	EV_SET(&now[0], 0, EVFILT_USER, EV_ADD, 0, 0, NULL);
	EV_SET(&now[1], 0, EVFILT_USER, 0, NOTE_TRIGGER, 0, NULL);
	if (queue != -1 && kevent(queue, &exit, 1, NULL, 0, NULL) == -1 &&
	    (errno != ESRCH || kevent(queue, now, 2, NULL, 0, NULL) == -1))
		fd_close(&queue);
	return queue;
}

static bool
is_stray(pid_t pid)
{
	struct proc_bsdshortinfo info;

	return libproc_describe(pid, &info) &&
	    (pid_t)info.pbsi_ppid == getpid() &&
	    (pid_t)info.pbsi_pgid != spared_group;
}

void
process_signal_strays(int signal, pid_t group)
{
	spared_group = group;
	libproc_signal(is_stray, signal);
}

void
process_signal_children(int signal)
{
	process_signal_strays(signal, -1);
}

void
process_reset_signals(void)
{
	sigset_t none;

	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

size_t
process_heap(void)
{
	return mstats().bytes_used;
}

/* This allocator has no such setting, and gives them back under pressure. */
void
process_keep_heap_small(void)
{
}
