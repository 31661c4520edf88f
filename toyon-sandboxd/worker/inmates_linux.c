/* The sandbox's processes, to its process 1. */

#include <sys/wait.h>

#include <signal.h>
#include <unistd.h>

#include "lib/log.h"
#include "toyon-sandboxd/worker/inmates.h"

void
inmates_init(void)
{
	if (getpid() != 1)
		fatalx("only Toyon starts this, as process 1 of a sandbox");
}

void
inmates_signal(int signal)
{
	kill(-1, signal);
}

/* Orphans come to process 1, so with no child there is no process at all. */
bool
inmates_any(void)
{
	siginfo_t info;

	return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != -1;
}
