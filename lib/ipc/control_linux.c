/*
 * The control socket.  An address holds about 100 bytes and TOYON_HOME may be
 * longer, so the socket is named by way of a descriptor for its folder.
 */

#include <sys/socket.h>
#include <sys/un.h>

#include <fcntl.h>
#include <stdio.h>

#include "lib/fd.h"
#include "lib/ipc/control.h"
#include "lib/terms/home.h"

int
control_open(int (*attach)(int, const struct sockaddr_un *))
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int folder, sock;

	if ((folder = open(home_dir(), O_PATH | O_DIRECTORY | O_CLOEXEC)) == -1)
		return -1;
	snprintf(address.sun_path, sizeof(address.sun_path),
	    "/proc/self/fd/%d/control", folder);

	sock = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (sock != -1 && attach(sock, &address) == -1)
		fd_close(&sock);
	fd_close(&folder);
	return sock;
}
