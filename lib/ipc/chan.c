/* A channel: messages to and from one peer, through the event loop. */

#include <sys/queue.h>
#include <sys/socket.h>

#include <stdlib.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/ipc/chan.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"

/* How many messages one peer may deliver before the others get a turn. */
#define BATCH 64

#define PAUSE_MS 200

struct queued {
	TAILQ_ENTRY(queued) entry;
	struct msg msg;
};

struct chan {
	int sock;
	const char *peer;
	const struct msg_rule *rules;
	void (*closed)(void *);
	void *arg;

	struct event *readable;
	struct event *writable; /* only while something is queued */
	struct event *pause;	/* only while there is no descriptor for it */
	struct msg incoming;
	TAILQ_HEAD(, queued) queue;
	size_t queued;

	bool deaf; /* the peer takes no more, but may have said more */
	bool failed;
	bool dispatching;
	bool freed; /* by a handler, so the reader has to finish the job */
};

static void
dequeue(struct chan *c, struct queued *q)
{
	TAILQ_REMOVE(&c->queue, q, entry);
	c->queued -= sizeof(*q) + q->msg.body.len;
	msg_free(&q->msg);
	free(q);
}

static void
stop_writing(struct chan *c)
{
	struct queued *q, *next;

	c->deaf = true;
	loop_free(&c->writable);
	TAILQ_FOREACH_SAFE(q, &c->queue, entry, next)
		dequeue(c, q);
}

static void
fail_later(struct chan *c, const char *why)
{
	log_warnx("%s: %s", c->peer, why);
	stop_writing(c);
	c->failed = true;
	if (c->readable != NULL)
		event_active(c->readable, EV_READ, 0);
}

static void
flush(int sock, short what, void *arg)
{
	struct chan *c = arg;
	struct queued *q, *next;

	TAILQ_FOREACH_SAFE(q, &c->queue, entry, next) {
		switch (msg_write(sock, &q->msg)) {
		case MSG_IO_DONE:
			dequeue(c, q);
			break;
		case MSG_IO_AGAIN:
			if (c->writable == NULL)
				c->writable = loop_watch(sock, EV_WRITE, flush,
				    c);
			return;
		case MSG_IO_CLOSED:
			/* Make sure of an end to read, whatever the cause. */
			shutdown(sock, SHUT_RDWR);
			stop_writing(c);
			return;
		case MSG_IO_BROKEN:
			fail_later(c, "a message for it is too long");
			return;
		}
	}
	loop_free(&c->writable);
}

static bool
dispatch(struct chan *c, struct msg *m)
{
	const struct msg_rule *rule = c->rules;

	while (rule->type != MSG_NONE && rule->type != m->type)
		rule++;
	if (rule->type == MSG_NONE || (rule->fd == MSG_NO_FD && m->fd != -1) ||
	    (rule->fd == MSG_NEEDS_FD && m->fd == -1))
		return false;
	return rule->handle(c->arg, m);
}

static void
resume(int fd, short what, void *arg)
{
	event_add(((struct chan *)arg)->readable, NULL);
}

/* The kernel would drop a descriptor for which there is no room. */
static bool
must_wait(struct chan *c)
{
	if (c->incoming.moved > 0 || !msg_brings_fd(c->sock) ||
	    fd_make_room()) {
		loop_free(&c->pause);
		return false;
	}

	if (c->pause == NULL) {
		log_warnx("%s has to wait: too many open files", c->peer);
		c->pause = loop_timer(resume, c);
	}
	event_del(c->readable);
	loop_after(c->pause, PAUSE_MS);
	return true;
}

/* Handles one message.  Returns whether there may be another. */
static bool
receive(struct chan *c)
{
	enum msg_io io;
	struct msg m;

	if (must_wait(c) ||
	    (io = msg_read(c->sock, &c->incoming)) == MSG_IO_AGAIN)
		return false;
	m = c->incoming;
	c->incoming = msg_new(MSG_NONE, 0);

	if (io == MSG_IO_CLOSED)
		c->failed = true;
	else {
		unsigned type = m.head.type;

		if (io == MSG_IO_BROKEN || !dispatch(c, &m)) {
			log_warnx("%s broke the protocol with message %u",
			    c->peer, type);
			c->failed = true;
		}
	}
	msg_free(&m);
	fd_keep_spare();
	return true;
}

/* Returns false if that was the end of the channel. */
static bool
receive_batch(struct chan *c)
{
	c->dispatching = true;
	for (int i = 0; i < BATCH && !c->failed && !c->freed; i++)
		if (!receive(c))
			break;
	c->dispatching = false;

	if (!c->freed && !c->failed)
		return true;

	if (c->freed)
		free(c);
	else {
		stop_writing(c);
		loop_free(&c->pause);
		loop_free(&c->readable);
		c->closed(c->arg);
	}
	return false;
}

static void
readable(int sock, short what, void *arg)
{
	receive_batch(arg);
}

void
chan_drain(struct chan **chan)
{
	char byte;

	while (*chan != NULL && recv((*chan)->sock, &byte, 1, MSG_PEEK) > 0)
		if (!receive_batch(*chan) ||
		    (*chan != NULL && (*chan)->pause != NULL))
			break;
}

struct chan *
chan_new(int sock, const char *peer, const struct msg_rule *rules,
    void (*closed)(void *), void *arg)
{
	struct chan *c = xcalloc(1, sizeof(*c));

	if (fd_nonblock(sock) == -1)
		fatal("%s: cannot use its socket", peer);

	c->sock = sock;
	c->peer = peer;
	c->rules = rules;
	c->closed = closed;
	c->arg = arg;
	c->incoming = msg_new(MSG_NONE, 0);
	TAILQ_INIT(&c->queue);
	c->readable = loop_watch(sock, EV_READ, readable, c);
	return c;
}

void
chan_free(struct chan **chan)
{
	struct chan *c = *chan;

	if (c == NULL)
		return;
	*chan = NULL;

	stop_writing(c);
	loop_free(&c->pause);
	loop_free(&c->readable);
	msg_free(&c->incoming);
	fd_close(&c->sock);

	if (c->dispatching)
		c->freed = true;
	else
		free(c);
}

void
chan_send(struct chan *c, struct msg *m)
{
	struct queued *q;

	if (c == NULL || c->deaf) {
		msg_free(m);
		return;
	}

	q = xcalloc(1, sizeof(*q));
	q->msg = *m;
	*m = msg_new(MSG_NONE, 0);
	TAILQ_INSERT_TAIL(&c->queue, q, entry);
	c->queued += sizeof(*q) + q->msg.body.len;

	if (c->queued > CHAN_QUEUE_MAX)
		fail_later(c, "it does not read its messages");
	else if (c->writable == NULL)
		flush(c->sock, EV_WRITE, c);
}

void
chan_send_empty(struct chan *c, enum msg_type type, uint32_t id)
{
	struct msg m = msg_new(type, id);

	chan_send(c, &m);
}

void
chan_send_str(struct chan *c, enum msg_type type, uint32_t id, const char *s)
{
	struct msg m = msg_new(type, id);

	msg_put_str(&m, s);
	chan_send(c, &m);
}

bool
chan_ignore(void *arg, struct msg *m)
{
	return true;
}

size_t
chan_queued(const struct chan *c)
{
	return c->queued;
}
