/* Finding, starting and stopping the daemon. */

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/ipc/control.h"
#include "lib/log.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyonctl/daemon.h"
#include "toyonctl/manager.h"
#include "toyonctl/program.h"

#define PAUSE_MS 5
#define PATIENCE_MS 30000

/* Returns NULL once it is ready or on its way, or else why it is not. */
static char *
start(void)
{
	enum manager manager = manager_find();
	char *toyond, *why;

	if (manager == MANAGER_NONE) {
		toyond = home_program("toyond");
		why = program_try(ARGV(toyond));
		free(toyond);
		return why;
	}

	/* One of our own would take the lock, and keep the service out. */
	why = manager_start(manager);
	for (int waited = 0;
	     why == NULL && waited < PATIENCE_MS && control_daemon() == 0;
	     waited += PAUSE_MS)
		usleep(PAUSE_MS * 1000);
	return why;
}

/* For a moment after the parent is killed, its engine still has the socket. */
static int
connect_if_alive(void)
{
	return control_is_locked() ? control_connect() : -1;
}

/* A daemon with no socket is on its way in or out; neither sends word. */
static int
connect_when_settled(void)
{
	int sock;

	for (int waited = 0; (sock = connect_if_alive()) == -1 &&
	     waited < PATIENCE_MS && control_daemon() != 0;
	     waited += PAUSE_MS)
		usleep(PAUSE_MS * 1000);
	return sock;
}

int
daemon_connect(char **why)
{
	int sock = connect_when_settled();
	char *said;

	if (sock != -1)
		return sock;

	/* Ours fails if another command's got there first, which will do. */
	said = start();
	sock = connect_when_settled();

	/* Then the log could not take the reason either. */
	if (sock == -1 && file_disk_is_full(home_dir()))
		*why = xasprintf("cannot start the daemon: the disk that holds "
				 "%s is full; make room there, and try again",
		    home_dir());
	else if (sock == -1)
		*why = said != NULL ?
		    xasprintf("cannot start the daemon: %s", said) :
		    xasprintf("cannot reach the daemon in %s; see toyonctl "
			      "logs",
			home_dir());
	free(said);
	return sock;
}

/* Returns the process that was told to end, or 0 if there is none. */
static pid_t
signal_end(void)
{
	pid_t pid = control_daemon();

	if (pid != 0 && kill(pid, SIGTERM) == -1 && errno != ESRCH)
		fatal("cannot stop the daemon, process %d", (int)pid);
	return pid;
}

bool
daemon_stop(void)
{
	enum manager manager = manager_find();
	bool ran = control_daemon() != 0;
	char *why = NULL;

	if (manager == MANAGER_USER || (manager == MANAGER_SYSTEM && ran))
		why = manager_stop(manager);
	if (why != NULL && manager == MANAGER_SYSTEM)
		fatalx("%s", why);
	free(why);

	/* A signal does as well, if the user's manager cannot be reached. */
	if (signal_end() == 0)
		return ran;
	control_await_exit();
	return true;
}

void
daemon_stop_briefly(void)
{
	pid_t pid;

	if (manager_find() != MANAGER_SYSTEM) {
		daemon_stop();
		return;
	}

	/* The lock may pass to the next daemon before we see it free. */
	pid = signal_end();
	while (pid != 0 && control_daemon() == pid)
		usleep(PAUSE_MS * 1000);
}
