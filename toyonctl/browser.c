/* Opening a link that holds a secret. */

#include <sys/socket.h>
#include <sys/wait.h>

#include <netinet/in.h>

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/cdefs.h"
#include "lib/fd.h"
#include "lib/ipc/callback.h"
#include "lib/system/process.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/browser.h"

#define PATIENCE_SECONDS 30

/* A browser makes spare connections, on which it may never ask. */
enum {
	LISTENER,
	OPENER,
	FIRST_VISITOR,
	WATCHED = FIRST_VISITOR + 16
};

struct handover {
	const char *link;
	char *path; /* random, so that a page cannot find it by trying ports */
	unsigned port;
	pid_t opener;
	struct pollfd fds[WATCHED];
	size_t visitors;
};

static unsigned
loopback_port(int sock, bool peers)
{
	struct sockaddr_in address = { 0 };
	socklen_t len = sizeof(address);

	if (peers)
		getpeername(sock, (struct sockaddr *)&address, &len);
	else
		getsockname(sock, (struct sockaddr *)&address, &len);
	return address.sin_addr.s_addr == htonl(INADDR_LOOPBACK) ?
	    ntohs(address.sin_port) :
	    0;
}

/* It may turn out to be the browser itself, which outlives the terminal. */
static pid_t
start_opener(const char *program, const struct handover *h)
{
	char *url = xasprintf("http://127.0.0.1:%u%s", h->port, h->path);
	pid_t pid = fork();

	if (pid == 0) {
		setsid();
		fd_arrange((const int[]){ -1, -1, -1 }, 3);
		execlp(program, program, url, (char *)NULL);
		_exit(EXIT_NOT_FOUND);
	}
	free(url);
	return pid;
}

static void
admit(struct handover *h)
{
	int sock = fd_accept(h->fds[LISTENER].fd);
	struct pollfd *place;

	if (sock == -1 ||
	    !browser_is_users(loopback_port(sock, true), h->port)) {
		fd_close(&sock);
		return;
	}
	place =
	    &h->fds[FIRST_VISITOR + h->visitors++ % (WATCHED - FIRST_VISITOR)];
	fd_close(&place->fd);
	*place = (struct pollfd){ sock, POLLIN };
}

/* Returns whether it was given the link. */
static bool
answer(const struct handover *h, int *sock)
{
	char request[32 * KB] = "", *wanted = xasprintf("GET %s ", h->path);
	char *reply = xasprintf("HTTP/1.1 303 See Other\r\nLocation: %s\r\n"
				"Cache-Control: no-store\r\n"
				"Content-Length: 0\r\n"
				"Connection: close\r\n\r\n",
	    h->link);
	bool given = read(*sock, request, sizeof(request) - 1) > 0 &&
	    text_starts(request, wanted) &&
	    send(*sock, reply, strlen(reply), MSG_NOSIGNAL) != -1;

	fd_close(sock);
	free(reply);
	free(wanted);
	return given;
}

static bool
opener_failed(struct handover *h)
{
	int status;

	fd_close(&h->fds[OPENER].fd);
	return waitpid(h->opener, &status, 0) == -1 ||
	    process_exit_code(status) != 0;
}

static bool
await_browser(struct handover *h)
{
	time_t deadline = time(NULL) + PATIENCE_SECONDS, left;

	while ((left = deadline - time(NULL)) > 0) {
		if (poll(h->fds, WATCHED, (int)left * 1000) <= 0)
			continue;
		for (size_t i = FIRST_VISITOR; i < WATCHED; i++)
			if (h->fds[i].revents != 0 && answer(h, &h->fds[i].fd))
				return true;
		if (h->fds[LISTENER].revents != 0)
			admit(h);
		if (h->fds[OPENER].revents != 0 && opener_failed(h))
			break;
	}
	return false;
}

bool
browser_open(const char *link)
{
	const char *program = getenv("BROWSER");
	struct handover h = { .link = link };
	bool came = false;

	if (program == NULL || *program == '\0')
		program = browser_opener();
	if (program == NULL)
		return false;

	for (size_t i = 0; i < WATCHED; i++)
		h.fds[i] = (struct pollfd){ -1, POLLIN };
	if ((h.fds[LISTENER].fd = callback_listen(0)) == -1)
		return false;
	h.port = loopback_port(h.fds[LISTENER].fd, false);
	h.path = xasprintf("/%08x%08x", arc4random(), arc4random());

	if ((h.opener = start_opener(program, &h)) != -1) {
		h.fds[OPENER].fd = process_watch(h.opener);
		came = await_browser(&h);
	}
	for (size_t i = 0; i < WATCHED; i++)
		fd_close(&h.fds[i].fd);
	free(h.path);
	return came;
}
