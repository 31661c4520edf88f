/*
 * The control socket.  An address holds about 100 bytes and TOYON_HOME may be
 * longer, so the socket is named from inside its folder.
 */

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <errno.h>

#include "lib/fd.h"
#include "lib/ipc/control.h"
#include "lib/terms/home.h"

/* These give the thread a working directory of its own, and with -1 take it. */
int pthread_chdir_np(const char *);
int pthread_fchdir_np(int);

static const struct sockaddr_un address = { .sun_family = AF_UNIX,
	.sun_path = "control" };

int
control_open(int (*attach)(int, const struct sockaddr_un *))
{
	int sock, saved;

	if (pthread_chdir_np(home_dir()) != 0)
		return -1;
	sock = socket(AF_UNIX, SOCK_STREAM, 0);
	if (sock != -1 &&
	    (fd_close_on_exec(sock) == -1 || attach(sock, &address) == -1))
		fd_close(&sock);

	saved = errno;
	pthread_fchdir_np(-1);
	errno = saved;
	return sock;
}
