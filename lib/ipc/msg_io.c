/*
 * A message on the wire.  The descriptor travels with the first byte, and no
 * read goes past the end of a message, so it always arrives with its own.
 */

#include <sys/socket.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "lib/ipc/msg.h"

#define HEAD sizeof(struct msg_head)

union control {
	struct cmsghdr align;
	char bytes[CMSG_SPACE(sizeof(int))];
};

/*
 * EMSGSIZE is how macOS says that a descriptor does not fit in the buffer yet.
 */
static enum msg_io
io_failure(void)
{
	return errno == EAGAIN || errno == EMSGSIZE ? MSG_IO_AGAIN :
						      MSG_IO_CLOSED;
}

static void
attach_fd(struct msghdr *out, union control *control, int fd)
{
	struct cmsghdr *c;

	memset(control, 0, sizeof(*control));
	out->msg_control = control;
	out->msg_controllen = sizeof(*control);

	c = &control->align;
	c->cmsg_level = SOL_SOCKET;
	c->cmsg_type = SCM_RIGHTS;
	c->cmsg_len = CMSG_LEN(sizeof(fd));
	memcpy(CMSG_DATA(c), &fd, sizeof(fd));
}

enum msg_io
msg_write(int sock, struct msg *m)
{
	if (m->body.len > MSG_MAX)
		return MSG_IO_BROKEN;
	m->head = (struct msg_head){ (uint16_t)m->type, m->fd != -1, m->id,
		(uint32_t)m->body.len };

	while (m->moved < HEAD + m->body.len) {
		size_t of_head = m->moved < HEAD ? m->moved : HEAD;
		size_t of_body = m->moved - of_head;
		struct iovec iov[] = {
			{ (char *)&m->head + of_head, HEAD - of_head },
			{ (char *)buf_str(&m->body) + of_body,
			    m->body.len - of_body },
		};
		struct msghdr out = { .msg_iov = iov, .msg_iovlen = 2 };
		union control control;
		ssize_t n;

		if (m->moved == 0 && m->fd != -1)
			attach_fd(&out, &control, m->fd);
		if ((n = sendmsg(sock, &out, MSG_NOSIGNAL)) != -1)
			m->moved += (size_t)n;
		else if (errno != EINTR)
			return io_failure();
	}
	return MSG_IO_DONE;
}

/* Keeps the first descriptor.  Any other is closed, and is a fault. */
static bool
keep_fd(struct msg *m, struct msghdr *in)
{
	struct cmsghdr *c = CMSG_FIRSTHDR(in);
	bool fine = (in->msg_flags & MSG_CTRUNC) == 0;
	int fd;

	if (c == NULL || c->cmsg_type != SCM_RIGHTS)
		return fine;

	for (size_t at = 0; CMSG_LEN(at + sizeof(fd)) <= c->cmsg_len;
	     at += sizeof(fd)) {
		memcpy(&fd, CMSG_DATA(c) + at, sizeof(fd));
		if (m->fd == -1 && fcntl(fd, F_SETFD, FD_CLOEXEC) == 0)
			m->fd = fd;
		else {
			close(fd);
			fine = false;
		}
	}
	return fine;
}

/* Where the next bytes go.  A length claimed is no reason to allocate it. */
static struct iovec
next_room(struct msg *m)
{
	size_t want = m->head.len - m->body.len;

	if (m->moved < HEAD)
		return (struct iovec){ (char *)&m->head + m->moved,
			HEAD - m->moved };

	if (want > 256 * KB)
		want = 256 * KB;
	return (struct iovec){ buf_reserve(&m->body, want), want };
}

enum msg_io
msg_read(int sock, struct msg *m)
{
	while (m->moved < HEAD || m->body.len < m->head.len) {
		struct iovec iov = next_room(m);
		union control control;
		struct msghdr in = { .msg_iov = &iov,
			.msg_iovlen = 1,
			.msg_control = &control,
			.msg_controllen = sizeof(control) };
		ssize_t n = recvmsg(sock, &in, 0);

		if (n == -1 && errno == EINTR)
			continue;
		if (n <= 0)
			return n == 0 ? MSG_IO_CLOSED : io_failure();
		if (!keep_fd(m, &in))
			return MSG_IO_BROKEN;

		if (m->moved >= HEAD)
			buf_commit(&m->body, (size_t)n);
		m->moved += (size_t)n;
		if (m->moved == HEAD && m->head.len > MSG_MAX)
			return MSG_IO_BROKEN;
	}

	if (m->head.has_fd != (m->fd != -1))
		return MSG_IO_BROKEN;
	m->type = m->head.type;
	m->id = m->head.id;
	m->moved = 0;
	return MSG_IO_DONE;
}

bool
msg_brings_fd(int sock)
{
	struct msg_head head;

	return recv(sock, &head, HEAD, MSG_PEEK) == HEAD && head.has_fd;
}

bool
msg_send(int sock, struct msg *m)
{
	bool sent = msg_write(sock, m) == MSG_IO_DONE;

	msg_free(m);
	return sent;
}

bool
msg_receive(int sock, struct msg *m)
{
	*m = msg_new(MSG_NONE, 0);
	if (msg_read(sock, m) == MSG_IO_DONE)
		return true;

	msg_free(m);
	return false;
}
