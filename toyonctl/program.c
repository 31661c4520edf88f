/* Running a program and waiting for it. */

#include <sys/wait.h>

#include <errno.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/process.h"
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
		_exit(127);
	}

	while (waitpid(pid, &status, 0) == -1)
		if (errno != EINTR)
			fatal("cannot wait for %s", argv[0]);
	return process_exit_code(status);
}
