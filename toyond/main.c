/* toyond: takes leave of its caller, and tells it whether the daemon runs. */

#include <sys/wait.h>

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/home.h"
#include "lib/log.h"
#include "lib/process.h"
#include "toyond/children.h"
#include "toyond/spawn.h"

static struct setup setup;
static off_t log_start;
static int caller = -1; /* a byte here lets the first process exit 0 */

/* Keeps standard error alone, until the start has succeeded or failed. */
static void
shed_inheritance(void)
{
	int fds[] = { -1, -1, STDERR_FILENO };

	if (fcntl(STDERR_FILENO, F_GETFD) == -1)
		fds[STDERR_FILENO] = -1;
	fd_arrange(fds, nitems(fds));
	process_reset_signals();
	signal(SIGPIPE, SIG_IGN);
}

static void
detach(void)
{
	int ends[2];
	pid_t pid;
	char byte;

	if (fd_pipe(ends) == -1 || (pid = fork()) == -1)
		fatal("cannot start");
	if (pid == 0) {
		close(ends[0]);
		caller = ends[1];
		setsid();
		return;
	}

	close(ends[1]);
	if (read(ends[0], &byte, 1) == 1)
		exit(0);
	waitpid(pid, NULL, 0);
	exit(1);
}

static void
started(bool ok)
{
	char text[4096];
	ssize_t len;

	/* Why a child could not start is in the log. */
	if (!ok && (len = pread(setup.log, text, sizeof(text), log_start)) > 0)
		file_write_fd(STDERR_FILENO, text, (size_t)len);

	dup2(setup.log, STDERR_FILENO);
	log_init("toyond", true);
	log_info("version %s %s on port %d", TOYON_VERSION,
	    ok ? "is ready" : "could not start", home_port());
	if (ok && caller != -1)
		file_write_fd(caller, "", 1);
	fd_close(&caller);
}

int
main(int argc, char **argv)
{
	bool foreground = argc == 2 && strcmp(argv[1], "-d") == 0;

	if (argc == 1)
		spawn_resume(argv[0]);
	else if (!foreground) {
		fputs("usage: toyond [-d]\n", stderr);
		return 2;
	}

	log_init("toyond", false);
	shed_inheritance();
	if (!foreground)
		detach();
	setup_make(&setup);
	log_start = lseek(setup.log, 0, SEEK_END);
	children_run(&setup, started);
}
