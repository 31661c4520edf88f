/*
 * Descriptors: the calls that take macOS two steps.  No thread of Toyon's forks
 * while another makes a descriptor, so none can slip out between the two.
 */

#include <sys/socket.h>

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/system/seatbelt.h"
#include "lib/xmalloc.h"

/* As on Linux.  The usual 8 KB would hold few messages. */
#define SOCKET_BUFFER (208 * 1024)

static int
finish(int fd, bool nonblocking)
{
	if (fd != -1 &&
	    (fd_close_on_exec(fd) == -1 ||
		(nonblocking && fd_nonblock(fd) == -1)))
		fd_close(&fd);
	return fd;
}

static int
finish_pair(int pair[2])
{
	if (fd_close_on_exec(pair[0]) == 0 && fd_close_on_exec(pair[1]) == 0)
		return 0;
	fd_close(&pair[0]);
	fd_close(&pair[1]);
	return -1;
}

int
fd_socketpair(int pair[2])
{
	const int size = SOCKET_BUFFER;

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == -1)
		return -1;
	for (int i = 0; i < 2; i++) {
		setsockopt(pair[i], SOL_SOCKET, SO_SNDBUF, &size, sizeof(size));
		setsockopt(pair[i], SOL_SOCKET, SO_RCVBUF, &size, sizeof(size));
	}
	return finish_pair(pair);
}

int
fd_pipe(int ends[2])
{
	return pipe(ends) == -1 ? -1 : finish_pair(ends);
}

/* The first may return early, and the second waits for the drive. */
int
fd_sync_disk(int fd)
{
	sync();
	return fcntl(fd, F_FULLFSYNC) == 0 ? 0 : fsync(fd);
}

int
fd_accept(int listener)
{
	return finish(accept(listener, NULL, NULL), true);
}

/* Shared memory can only be mapped here, so it is a file that has no name. */
int
fd_memory_file(void)
{
	char *path = xasprintf("%s/toyon-XXXXXXXXXX", seatbelt_temp_folder());
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd != -1 && unlink(path) == -1)
		fd_close(&fd);
	free(path);
	return fd;
}

int
fd_tcp_socket(int family)
{
	return finish(socket(family, SOCK_STREAM, 0), true);
}

/* macOS has no BBR. */
void
fd_unpaced(int sock)
{
}
