/* Finding, starting and stopping the daemon. */

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/control.h"
#include "lib/fd.h"
#include "lib/file.h"
#include "lib/home.h"
#include "lib/log.h"
#include "lib/xmalloc.h"
#include "toyonctl/daemon.h"
#include "toyonctl/program.h"

#define PAUSE_MS 5
#define PATIENCE_MS 30000

/* Returns NULL when it is ready, or else what it said. */
static char *
start(void)
{
	char *toyond = home_program("toyond");
	int streams[] = { -1, -1, fd_memory_file() }, code;
	struct buf said = { 0 };

	/* It outlives us, so it must not keep our caller's pipes open. */
	if (streams[2] == -1)
		fatal("cannot start the daemon");
	code = program_run(ARGV(toyond), streams);

	if (code != 0 && lseek(streams[2], 0, SEEK_SET) == 0)
		file_read_fd(streams[2], &said, MB);
	buf_trim(&said);
	if (code != 0 && said.len == 0)
		buf_addf(&said, "toyond exited with code %d; see toyonctl logs",
		    code);
	fd_close(&streams[2]);
	free(toyond);
	return code != 0 ? buf_take(&said) : NULL;
}

/* A daemon with no socket is on its way in or out; neither sends word. */
static int
connect_when_settled(void)
{
	int sock;

	for (int waited = 0; (sock = control_connect()) == -1 &&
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
	if ((sock = connect_when_settled()) == -1)
		*why = said != NULL ?
		    xasprintf("cannot start the daemon: %s", said) :
		    xasprintf("cannot reach the daemon in %s; see toyonctl "
			      "logs",
			home_dir());
	free(said);
	return sock;
}

bool
daemon_stop(void)
{
	pid_t pid = control_daemon();

	if (pid == 0)
		return false;
	if (kill(pid, SIGTERM) == -1 && errno != ESRCH)
		fatal("cannot stop the daemon, process %d", (int)pid);
	control_await_exit();
	return true;
}
