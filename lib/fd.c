/* Descriptors: the part that is the same on every system. */

#include <sys/ioctl.h>
#include <sys/resource.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/xmalloc.h"

#define HEADROOM 16

static int spare = -1;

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

static bool
is_among(int fd, const int *fds, size_t count)
{
	while (count > 0 && fds[count - 1] != fd)
		count--;
	return count > 0;
}

void
fd_arrange(const int *fds, size_t count)
{
	int *moved = xcalloc(count, sizeof(*moved));

	/* The parent may have had no descriptor left for what follows. */
	for (int fd = STDERR_FILENO + 1; fd <= 4 * (int)count; fd++)
		if (!is_among(fd, fds, count))
			close(fd);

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
	spare = -1;
	free(moved);
}

/* A copy of /dev/null, which a confined process could not open. */
void
fd_keep_spare(void)
{
	if (spare == -1)
		spare = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

static bool
has_room(void)
{
	int probe = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	bool room = probe != -1 || errno != EMFILE;

	fd_close(&probe);
	return room;
}

bool
fd_make_room(void)
{
	if (has_room())
		return true;
	fd_close(&spare);
	return has_room();
}

int
fd_admit(int listener, void (*refuse)(int))
{
	struct rlimit limit;
	int sock;

	fd_keep_spare();
	fd_make_room();
	if ((sock = fd_accept(listener)) == -1)
		return -1;

	/* It has the lowest number that was free. */
	if (spare != -1 && getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
	    (rlim_t)sock + HEADROOM < limit.rlim_cur)
		return sock;
	refuse(sock);
	close(sock);
	fd_keep_spare();
	errno = ECONNREFUSED;
	return -1;
}
