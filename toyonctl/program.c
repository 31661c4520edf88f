/* Running a program and waiting for it. */

#include <sys/wait.h>

#include <errno.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/system/process.h"
#include "toyonctl/program.h"

int
program_run(const char *const *argv, const int streams[3])
{
	pid_t pid = fork();
	int status;

	if (pid == -1)
		fatal("cannot start %s", argv[0]);
	if (pid == 0) {
		fd_arrange(streams, 3);
		execvp(argv[0], (char *const *)argv);
		log_warn("cannot run %s", argv[0]);
		_exit(EXIT_NOT_FOUND);
	}

	while (waitpid(pid, &status, 0) == -1)
		if (errno != EINTR)
			fatal("cannot wait for %s", argv[0]);
	return process_exit_code(status);
}

/* Into a file: what it leaves running would keep a pipe open. */
static int
capture(const char *const *argv, int streams[3], int which, struct buf *out)
{
	int code;

	if ((streams[which] = fd_memory_file()) == -1)
		fatal("cannot start %s", argv[0]);
	code = program_run(argv, streams);
	if (lseek(streams[which], 0, SEEK_SET) == 0)
		file_read_fd(streams[which], out, 64 * MB);
	fd_close(&streams[which]);
	return code;
}

int
program_read(const char *const *argv, struct buf *out)
{
	return capture(argv, (int[]){ -1, -1, STDERR_FILENO }, STDOUT_FILENO,
	    out);
}

char *
program_try(const char *const *argv)
{
	struct buf said = { 0 };
	int code = capture(argv, (int[]){ -1, -1, -1 }, STDERR_FILENO, &said);

	buf_trim(&said);
	if (code == 0) {
		buf_free(&said);
		return NULL;
	}
	if (said.len == 0)
		buf_addf(&said, "%s exited with code %d", path_name(argv[0]),
		    code);
	return buf_take(&said);
}
