/* Descriptors: the part that is the same on every system. */

#include <sys/ioctl.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/xmalloc.h"

void
fd_close(int *fd)
{
	int saved = errno;

	if (*fd != -1)
		close(*fd);
	*fd = -1;
	errno = saved;
}

int
fd_nonblock(int fd)
{
	int flags = fcntl(fd, F_GETFL);

	return flags == -1 ? -1 : fcntl(fd, F_SETFL, flags | O_NONBLOCK);
}

size_t
fd_waiting(int fd)
{
	int count;

	return ioctl(fd, FIONREAD, &count) == 0 ? (size_t)count : 0;
}

int
fd_close_on_exec(int fd)
{
	return fcntl(fd, F_SETFD, FD_CLOEXEC);
}

void
fd_arrange(const int *fds, size_t count)
{
	int *moved = xcalloc(count, sizeof(*moved));

	/* Move all out of the way first: one may sit where another belongs. */
	for (size_t i = 0; i < count; i++) {
		int fd = fds[i] != -1 ? fds[i] : open("/dev/null", O_RDWR);

		if ((moved[i] = fcntl(fd, F_DUPFD, (int)count)) == -1)
			fatal("cannot copy a descriptor");
	}
	for (size_t i = 0; i < count; i++)
		if (dup2(moved[i], (int)i) == -1)
			fatal("cannot move a descriptor");

	closefrom((int)count);
	free(moved);
}
