/* Descriptors: the calls that Linux has in one step. */

#include <sys/mman.h>
#include <sys/socket.h>

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <fcntl.h>
#include <unistd.h>

#include "lib/fd.h"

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
fd_sync_disk(int fd)
{
	return syncfs(fd);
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

/* Reno is in every kernel, and open to every user. */
void
fd_unpaced(int sock)
{
	setsockopt(sock, IPPROTO_TCP, TCP_CONGESTION, "reno", sizeof("reno"));
}
