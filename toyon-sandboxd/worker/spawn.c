/* Starting one command. */

#include <sys/ioctl.h>
#include <sys/resource.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/system/keeper.h"
#include "lib/system/process.h"
#include "toyon-sandboxd/worker/spawn.h"

/* Programs that call select(2) break beyond this; others raise it. */
#define USUAL_DESCRIPTORS 1024

/* Less than a command is given once its door has closed. */
#define SERVER_GRACE_MS 1500

extern char **environ;

static int
make_terminal(const struct door_run *run, int *inner, int *outer)
{
	const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
	struct winsize size = { .ws_row = (unsigned short)run->rows,
		.ws_col = (unsigned short)run->columns };
	struct termios modes;
	const char *name;

	if ((*outer = posix_openpt(flags)) == -1 || grantpt(*outer) == -1 ||
	    unlockpt(*outer) == -1 || (name = ptsname(*outer)) == NULL ||
	    (*inner = open(name, flags)) == -1 ||
	    ioctl(*inner, TIOCSWINSZ, &size) == -1 ||
	    tcgetattr(*inner, &modes) == -1)
		return -1;

	modes.c_iflag |= IUTF8;
	return tcsetattr(*inner, TCSANOW, &modes);
}

static int
make_streams(const struct door_run *run, int inner[3], int outer[3])
{
	if (run->streams == RUN_TERMINAL)
		return make_terminal(run, &inner[0], &outer[0]);

	for (int i = 0; i < 3; i++) {
		int ends[2];

		if ((run->streams == RUN_PIPES ? fd_pipe(ends) :
						 fd_socketpair(ends)) == -1)
			return -1;
		inner[i] = ends[i == 0 ? 0 : 1];
		outer[i] = ends[i == 0 ? 1 : 0];
	}
	return 0;
}

static void
take_streams(enum run_streams streams, int inner[3])
{
	setsid();
	if (streams == RUN_TERMINAL) {
		inner[1] = inner[2] = inner[0];
		ioctl(inner[0], TIOCSCTTY, 0);
	}
	fd_arrange(inner, 3);
}

static void
limit_descriptors(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
	    limit.rlim_max >= USUAL_DESCRIPTORS) {
		limit.rlim_cur = USUAL_DESCRIPTORS;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

static _Noreturn void
become(const struct door_run *run, int inner[3])
{
	const char *program = run->argv[0];

	process_reset_signals();
	take_streams(run->streams, inner);
	limit_descriptors();
	log_init("toyon", false);

	if (chdir(run->folder) == -1) {
		log_warn("cannot enter %s", run->folder);
		_exit(EXIT_CANNOT_RUN);
	}

	/* execvp looks for PATH in our own environment. */
	environ = (char **)run->env;
	if (getenv(SERVER_VARIABLE) != NULL)
		keeper_fork(SERVER_GRACE_MS);
	execvp(program, (char *const *)run->argv);
	if (errno == ENOENT) {
		log_warnx("%s: not found in the sandbox", program);
		_exit(EXIT_NOT_FOUND);
	}
	log_warn("cannot run %s", program);
	_exit(EXIT_CANNOT_RUN);
}

pid_t
spawn_run(const struct door_run *run, int outer[3])
{
	int inner[3] = { -1, -1, -1 };
	pid_t pid = -1;

	/* With vfork, whoever stopped the child would stop the worker too. */
	outer[0] = outer[1] = outer[2] = -1;
	if (make_streams(run, inner, outer) == 0 && (pid = fork()) == 0)
		become(run, inner);

	for (int i = 0; i < 3; i++) {
		fd_close(&inner[i]);
		if (pid == -1)
			fd_close(&outer[i]);
	}
	return pid;
}

const char *
spawn_failure(void)
{
	if (errno == EAGAIN)
		return "it has as many processes as it may have; toyonctl "
		       "sleep ends them all";
	return strerror(errno);
}
