/*
 * The daemon's lock and its control socket.  The daemon holds the lock for
 * writing.  Those who wait for it to exit ask to read, so that nobody takes one
 * of them for a daemon.
 */

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/ipc/control.h"
#include "lib/terms/home.h"

static int
open_lock(int flags)
{
	char *path = home_path("daemon.lock");
	int fd = open(path, flags | O_CLOEXEC, 0600);

	free(path);
	return fd;
}

/* The lock that a daemon holds; its type is F_UNLCK if there is none. */
static struct flock
held(int fd)
{
	struct flock lock = { .l_type = F_RDLCK };

	if (fd == -1 || fcntl(fd, F_GETLK, &lock) == -1)
		lock.l_type = F_UNLCK;
	return lock;
}

int
control_lock(void)
{
	struct flock lock = { .l_type = F_WRLCK };
	int fd = open_lock(O_RDWR | O_CREAT);

	/* A reader lets go as soon as it has the lock. */
	while (fd != -1 && fcntl(fd, F_SETLK, &lock) == -1) {
		if (errno != EAGAIN && errno != EACCES)
			fd_close(&fd);
		else if (held(fd).l_type != F_UNLCK) {
			errno = EAGAIN;
			fd_close(&fd);
		}
	}
	return fd == -1 ? -1 : 0;
}

static struct flock
present_lock(void)
{
	int fd = open_lock(O_RDONLY);
	struct flock lock = held(fd);

	fd_close(&fd);
	return lock;
}

bool
control_is_locked(void)
{
	return present_lock().l_type != F_UNLCK;
}

pid_t
control_daemon(void)
{
	struct flock lock = present_lock();

	return lock.l_type != F_UNLCK && lock.l_pid > 0 ? lock.l_pid : 0;
}

void
control_await_exit(void)
{
	struct flock lock = { .l_type = F_RDLCK };
	int fd = open_lock(O_RDONLY);

	while (fd != -1 && fcntl(fd, F_SETLKW, &lock) == -1 && errno == EINTR)
		continue;
	fd_close(&fd);
}

static int
serve(int sock, const struct sockaddr_un *to)
{
	unlink(to->sun_path);
	if (bind(sock, (const struct sockaddr *)to, sizeof(*to)) == -1 ||
	    chmod(to->sun_path, 0600) == -1)
		return -1;
	return listen(sock, SOMAXCONN);
}

static int
dial(int sock, const struct sockaddr_un *to)
{
	return connect(sock, (const struct sockaddr *)to, sizeof(*to));
}

int
control_listen(void)
{
	return control_open(serve);
}

int
control_connect(void)
{
	return control_open(dial);
}
