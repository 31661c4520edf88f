/* A process's dealings with Linux. */

#include <sys/prctl.h>
#include <sys/syscall.h>

#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/system/process.h"
#include "lib/xmalloc.h"

char *
process_executable(void)
{
	char path[PATH_MAX];
	ssize_t len = readlink("/proc/self/exe", path, sizeof(path));

	if (len <= 0 || (size_t)len == sizeof(path))
		fatal("cannot read /proc/self/exe");
	return xstrndup(path, (size_t)len);
}

void
process_name(const char *name)
{
	prctl(PR_SET_NAME, name);
}

void
process_follow_parent(pid_t parent, int signal)
{
	if (prctl(PR_SET_PDEATHSIG, signal) == -1 || getppid() != parent)
		_exit(1);
}

void
process_adopt_orphans(void)
{
	if (prctl(PR_SET_CHILD_SUBREAPER, 1) == -1)
		fatal("cannot adopt orphans");
}

/* They were all adopted, and ended as children. */
void
process_end_orphans(unsigned grace_ms)
{
}

void
process_forbid_tracing(void)
{
	if (prctl(PR_SET_DUMPABLE, 0) == -1)
		fatal("cannot forbid tracing");
}

int
process_watch(pid_t pid)
{
	return (int)syscall(SYS_pidfd_open, pid, 0);
}

/* A child's number is not reused before we have waited for it. */
void
process_signal_strays(int signal, pid_t group)
{
	struct buf list = { 0 };
	char *at;
	long pid;

	if (file_read("/proc/thread-self/children", &list, 16 * MB) == -1)
		fatal("cannot read /proc/thread-self/children");
	for (at = list.data; at != NULL && (pid = strtol(at, &at, 10)) > 0;)
		if (getpgid((pid_t)pid) != group)
			kill((pid_t)pid, signal);
	buf_free(&list);
}

void
process_signal_children(int signal)
{
	process_signal_strays(signal, -1);
}

/* signal(3) refuses the two that libc keeps, and make leaves those ignored. */
void
process_reset_signals(void)
{
	static const struct sigaction usual; /* all zeros, in any layout */
	sigset_t none;

	for (int number = 1; number < NSIG; number++)
		syscall(SYS_rt_sigaction, number, &usual, NULL,
		    (size_t)NSIG / CHAR_BIT);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

size_t
process_heap(void)
{
	struct mallinfo2 heap = mallinfo2();

	return heap.uordblks + heap.hblkhd;
}

/* Left alone, glibc raises both to the largest block yet, and keeps 64 MB. */
void
process_keep_heap_small(void)
{
	mallopt(M_MMAP_THRESHOLD, (int)MB);
	mallopt(M_TRIM_THRESHOLD, (int)MB);
}
