/* A process's dealings with the system: the part that is the same on all. */

#include <sys/wait.h>

#include <signal.h>
#include <unistd.h>

#include "lib/system/process.h"

/* Until the child has reset them, a signal would reach the loop's handlers. */
pid_t
process_fork(int signal)
{
	pid_t parent = getpid(), pid;
	sigset_t all, usual;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &usual);
	if ((pid = fork()) != 0) {
		sigprocmask(SIG_SETMASK, &usual, NULL);
		return pid;
	}

	setsid();
	process_reset_signals();
	process_follow_parent(parent, signal);
	return 0;
}

int
process_exit_code(int status)
{
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) :
				     WEXITSTATUS(status);
}

const char *
process_exit_remark(int code)
{
	return code == 128 + SIGKILL ? " (killed, as when memory runs out)" :
				       "";
}
