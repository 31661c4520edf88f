/* Signals as bytes in a pipe. */

#include <errno.h>
#include <signal.h>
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

static void
note(int number)
{
	unsigned char byte = (unsigned char)number;
	int saved = errno; /* NOLINT: errno is safe in a handler */

	/* A full pipe has signals enough in it. */
	if (write(ends[1], &byte, 1) == -1)
		errno = saved;
}

void
caught_watch(int number)
{
	signal(number, note);
}

int
caught_next(void)
{
	unsigned char byte;

	return read(ends[0], &byte, 1) == 1 ? byte : 0;
}
