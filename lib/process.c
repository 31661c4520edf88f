/* A process's dealings with the system: the part that is the same on all. */

#include <sys/wait.h>

#include "lib/process.h"

int
process_exit_code(int status)
{
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) :
				     WEXITSTATUS(status);
}
