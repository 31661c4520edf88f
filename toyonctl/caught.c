/* Signals as bytes in a pipe. */

#include <errno.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "toyonctl/caught.h"

static int ends[2];

int
caught_open(void)
{
	if (fd_pipe(ends) == -1 || fd_nonblock(ends[1]) == -1)
		fatal("cannot make a pipe");
	return ends[0];
}

void
caught_note(int signal)
{
	unsigned char byte = (unsigned char)signal;
	int saved = errno; /* NOLINT: errno is safe in a handler */

	/* A full pipe has signals enough in it. */
	if (write(ends[1], &byte, 1) == -1)
		errno = saved;
}

int
caught_next(void)
{
	unsigned char byte;

	return read(ends[0], &byte, 1) == 1 ? byte : 0;
}
