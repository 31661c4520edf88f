/*
 * Copying streams.  Each has a thread that may block, since the user's
 * descriptors are shared with other programs and must keep their modes.
 */

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "lib/cdefs.h"
#include "lib/fd.h"
#include "lib/log.h"
#include "toyonctl/relay.h"

#define CHUNK (128 * KB)

/* More than a terminal can hold without counting it as waiting. */
#define IN_TRANSIT (128 * KB)

struct pump {
	pthread_t thread;
	bool started;
	int inner; /* our end of the command's stream */
	int outer;
	int error;
	char chunk[CHUNK];
};

static struct pump pumps[3];

/* The first end is readable once the command has exited. */
static int exited[2];

static bool
may_retry(int fd, short event)
{
	struct pollfd ready = { fd, event };

	return errno == EINTR || (errno == EAGAIN && poll(&ready, 1, -1) != -1);
}

static bool
write_all(int fd, const char *bytes, size_t len)
{
	while (len > 0) {
		ssize_t n = write(fd, bytes, len);

		if (n == -1 && !may_retry(fd, POLLOUT))
			return false;
		if (n > 0) {
			bytes += n;
			len -= (size_t)n;
		}
	}
	return true;
}

static void *
pump_inward(void *arg)
{
	struct pump *p = arg;
	ssize_t n;

	do
		n = read(p->outer, p->chunk, CHUNK);
	while (n > 0 ? write_all(p->inner, p->chunk, (size_t)n) :
		       n == -1 && may_retry(p->outer, POLLIN));

	fd_close(&p->inner);
	return NULL;
}

/* Returns how much it passed on: 0 if there is none now, -1 at the end. */
static ssize_t
pass_outward(struct pump *p)
{
	ssize_t n = read(p->inner, p->chunk, CHUNK);

	if (n <= 0)
		return n == -1 && errno == EAGAIN ? 0 : -1;
	if (write_all(p->outer, p->chunk, (size_t)n))
		return n;

	p->error = errno;
	return -1;
}

/* A process left behind may hold the stream open, and write to it for ever. */
static void
drain(struct pump *p)
{
	ssize_t left = (ssize_t)(fd_waiting(p->inner) + IN_TRANSIT), n;

	while (left > 0 && (n = pass_outward(p)) > 0)
		left -= n;
}

static void *
pump_outward(void *arg)
{
	struct pump *p = arg;
	struct pollfd fds[] = { { p->inner, POLLIN }, { exited[0], POLLIN } };

	do
		poll(fds, nitems(fds), -1);
	while (fds[1].revents == 0 && pass_outward(p) != -1);
	if (fds[1].revents != 0)
		drain(p);

	/* If our reader has left, this gives the command its SIGPIPE. */
	fd_close(&p->inner);
	return NULL;
}

static void
start_pump(int number, int stream)
{
	struct pump *p = &pumps[number];

	p->inner = stream;
	p->outer = number;
	if (fd_nonblock(stream) == -1 ||
	    (errno = pthread_create(&p->thread, NULL,
		 number == STDIN_FILENO ? pump_inward : pump_outward, p)) != 0)
		fatal("cannot pass on the command's streams");
	p->started = true;
}

void
relay_start(const int streams[3])
{
	bool terminal = streams[1] == -1;
	sigset_t all, before;

	if (fd_pipe(exited) == -1)
		fatal("cannot make a pipe");

	/* With SIGPIPE and SIGTTIN blocked, the calls fail instead. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	for (int i = 0; i < (terminal ? 2 : 3); i++)
		start_pump(i, terminal ? dup(streams[0]) : streams[i]);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool
relay_finish(void)
{
	bool whole = true;

	fd_close(&exited[1]);
	for (int i = STDOUT_FILENO; i <= STDERR_FILENO; i++) {
		if (pumps[i].started)
			pthread_join(pumps[i].thread, NULL);
		if ((errno = pumps[i].error) != 0 && errno != EPIPE) {
			log_warn("cannot write the command's output");
			whole = false;
		}
	}
	return whole;
}
