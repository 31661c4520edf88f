/* Seeing that a command leaves nothing behind. */

#include <sys/time.h>
#include <sys/wait.h>

#include <signal.h>
#include <stdbool.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/system/keeper.h"
#include "lib/system/process.h"

static sigset_t awaited;
static pid_t command;
static int code = -1;

static int
next_signal(void)
{
	int number = 0;

	sigwait(&awaited, &number);
	return number;
}

/* Returns whether any descendant is left. */
static bool
reap(void)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
		if (pid == command)
			code = process_exit_code(status);
	return pid == 0;
}

/* It is left unreaped, so that its group's number cannot go to another. */
static bool
command_has_exited(void)
{
	siginfo_t info;

	for (;;) {
		info.si_pid = 0;
		if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) ==
			-1 ||
		    info.si_pid == command)
			return true;
		if (info.si_pid == 0)
			return false;
		waitpid(info.si_pid, NULL, 0);
	}
}

static _Noreturn void
keep(unsigned grace_ms)
{
	struct itimerval grace = { .it_value = { grace_ms / 1000,
				       grace_ms % 1000 * 1000L } };

	while (!command_has_exited() && next_signal() == SIGCHLD)
		continue;

	kill(-command, SIGTERM);
	kill(-command, SIGCONT);
	setitimer(ITIMER_REAL, &grace, NULL);
	while (reap()) {
		/* Not the group again: some take a second SIGTERM for haste. */
		process_signal_strays(SIGTERM, command);
		if (next_signal() == SIGALRM)
			break;
	}

	/* The children of each that dies become ours, for the next round. */
	while (reap()) {
		process_signal_children(SIGKILL);
		next_signal();
	}
	process_end_orphans(grace_ms);
	_exit(code);
}

/* macOS drops a signal that would be ignored, even one that is waited for. */
static void
take_notice(int number)
{
}

void
keeper_fork(unsigned grace_ms)
{
	sigemptyset(&awaited);
	sigaddset(&awaited, SIGALRM);
	sigaddset(&awaited, SIGCHLD);
	sigaddset(&awaited, SIGHUP);
	sigaddset(&awaited, SIGTERM);
	sigprocmask(SIG_BLOCK, &awaited, NULL);
	signal(SIGCHLD, take_notice);

	setsid();
	process_name("toyon-keeper");
	process_adopt_orphans();
	if ((command = fork()) == -1)
		fatal("cannot start a process");

	/* Both do it, as either may come first. */
	setpgid(command, command);
	if (command != 0)
		keep(grace_ms);
	process_reset_signals();
}
