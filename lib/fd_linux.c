/* Descriptors: the calls that Linux has in one step. */

#include <sys/mman.h>
#include <sys/socket.h>

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "lib/buf.h"
#include "lib/fd.h"
#include "lib/log.h"

int
fd_socketpair(int pair[2])
{
	return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair);
}

int
fd_pipe(int ends[2])
{
	return pipe2(ends, O_CLOEXEC);
}

int
fd_accept(int listener)
{
	return accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
}

int
fd_memory_file(void)
{
	return memfd_create("toyon", MFD_CLOEXEC);
}

int
fd_tcp_socket(int family)
{
	return socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

/* One pipe serves all connections, so it must be left empty. */
static int conduit[2] = { -1, -1 };

void
fd_pass_init(void)
{
	if (pipe2(conduit, O_CLOEXEC | O_NONBLOCK) == -1)
		fatal("cannot make a pipe");
}

ssize_t
fd_pass(int from, int to, size_t len, struct buf *unsent)
{
	ssize_t got, sent;
	size_t left;

	if (conduit[0] == -1)
		return 0;
	got = splice(from, NULL, conduit[1], NULL, len, SPLICE_F_NONBLOCK);
	if (got <= 0)
		return got == -1 && errno != EAGAIN ? -1 : 0;

	sent = splice(conduit[0], NULL, to, NULL, (size_t)got,
	    SPLICE_F_NONBLOCK);
	if ((left = (size_t)(sent > 0 ? got - sent : got)) == 0)
		return got;
	if (read(conduit[0], buf_reserve(unsent, left), left) != (ssize_t)left)
		fatal("cannot empty a pipe");
	buf_commit(unsent, left);
	return got;
}
