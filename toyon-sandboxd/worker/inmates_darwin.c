/* The sandbox's processes are those that Seatbelt lets the worker signal. */

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/system/libproc.h"
#include "lib/system/seatbelt.h"
#include "toyon-sandboxd/worker/inmates.h"

static pid_t worker;

static bool
is_inmate(pid_t pid)
{
	return kill(pid, 0) == 0;
}

/* A child that fails before it has executed its command exits by here too. */
static void
kill_all(void)
{
	if (getpid() == worker)
		libproc_kill(is_inmate);
}

void
inmates_init(void)
{
	worker = getpid();
	if (!seatbelt_binds(worker) || getppid() == 1 ||
	    kill(getppid(), 0) != -1 || errno != EPERM)
		fatalx("only Toyon starts this, inside a sandbox");
	atexit(kill_all);
}

void
inmates_signal(int signal)
{
	libproc_signal(is_inmate, signal);
}

bool
inmates_any(void)
{
	return libproc_signal(is_inmate, 0) > 0;
}
