/* Carrying bytes both ways between two sockets. */

#include <sys/socket.h>

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/buf.h"
#include "lib/fd.h"
#include "lib/loop.h"
#include "lib/pump.h"
#include "lib/xmalloc.h"

#define CHUNK (128 * KB)
#define CHUNKS_PER_TURN 8

struct direction {
	struct pump *pump;
	int from;
	int to;
	struct event *event; /* NULL once it has ended */
	struct buf unsent;
};

struct pump {
	struct direction directions[2];
	bool broken;
	void (*done)(void *);
	void *arg;
};

static void on_readable(int, short, void *);
static void on_writable(int, short, void *);

/* It reads only while nothing is unsent, so a slow reader slows the writer. */
static void
await(struct direction *d)
{
	loop_free(&d->event);
	if (d->unsent.len == 0)
		d->event = loop_watch(d->from, EV_READ, on_readable, d);
	else
		d->event = loop_watch(d->to, EV_WRITE, on_writable, d);
}

static bool
ended(const struct pump *pump)
{
	return pump->directions[0].event == NULL &&
	    pump->directions[1].event == NULL;
}

static void
end(struct direction *d)
{
	loop_free(&d->event);
	if (ended(d->pump))
		d->pump->done(d->pump->arg);
}

/*
 * Returns how much was taken, or -1 after ending the direction.  The other goes
 * on, since a server may answer before it stops listening.
 */
static ssize_t
deliver(struct direction *d, const char *data, size_t len)
{
	ssize_t sent = send(d->to, data, len, MSG_NOSIGNAL);

	if (sent == -1 && errno == EAGAIN)
		return 0;
	if (sent == -1) {
		d->pump->broken = true;
		end(d);
	}
	return sent;
}

/* Returns whether there may be more to read at once. */
static bool
move_chunk(struct direction *d)
{
	static char chunk[CHUNK];
	ssize_t sent, got = read(d->from, chunk, sizeof(chunk));

	if (got == -1 && errno == EAGAIN)
		return false;
	if (got == -1 || (got == 0 && d->pump->broken)) {
		d->pump->done(d->pump->arg);
		return false;
	}
	if (got == 0) {
		shutdown(d->to, SHUT_WR);
		end(d);
		return false;
	}

	sent = deliver(d, chunk, (size_t)got);
	if (sent != -1 && sent < got) {
		buf_add(&d->unsent, chunk + sent, (size_t)(got - sent));
		await(d);
	}
	return sent == (ssize_t)sizeof(chunk);
}

static void
on_readable(int sock, short what, void *arg)
{
	for (int i = 0; i < CHUNKS_PER_TURN && move_chunk(arg); i++)
		continue;
}

static void
on_writable(int sock, short what, void *arg)
{
	struct direction *d = arg;
	ssize_t sent = deliver(d, d->unsent.data, d->unsent.len);

	if (sent == -1)
		return;
	buf_drop(&d->unsent, (size_t)sent);
	if (d->unsent.len == 0) {
		buf_free(&d->unsent);
		await(d);
	}
}

struct pump *
pump_new(int a, int b, void (*done)(void *), void *arg)
{
	struct pump *pump = xcalloc(1, sizeof(*pump));

	*pump = (struct pump){ .directions = { { pump, a, b }, { pump, b, a } },
		.done = done,
		.arg = arg };
	await(&pump->directions[0]);
	await(&pump->directions[1]);
	return pump;
}

void
pump_free(struct pump **pump)
{
	bool well;

	if (*pump == NULL)
		return;
	well = ended(*pump) && !(*pump)->broken;

	for (size_t i = 0; i < 2; i++) {
		loop_free(&(*pump)->directions[i].event);
		buf_free(&(*pump)->directions[i].unsent);
	}
	for (size_t i = 0; i < 2; i++)
		(well ? fd_close : pump_reset)(&(*pump)->directions[i].from);
	free(*pump);
	*pump = NULL;
}

void
pump_reset(int *sock)
{
	struct linger abruptly = { .l_onoff = 1, .l_linger = 0 };

	if (*sock != -1)
		setsockopt(*sock, SOL_SOCKET, SO_LINGER, &abruptly,
		    sizeof(abruptly));
	fd_close(sock);
}
