/* The streams of one WebSocket. */

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/json.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/front/engine.h"
#include "toyond/front/stream.h"

/* In all, they leave the engine room for half as many requests again. */
#define STREAMS_EACH_MAX 256
#define STREAMS_MAX 2048

#define PIECE_MAX (32 * KB)
#define TYPED_MAX (4 * FRAMES_MESSAGE_MAX)

struct stream {
	LIST_ENTRY(stream) entry;
	TAILQ_ENTRY(stream) turn;
	bool ready; /* it is in its owner's queue */
	struct streams *owner;
	uint32_t number; /* the tab's name for it */

	uint32_t request; /* 0 once the engine has had its last word */
	char *error;	  /* which that was */

	int fd; /* -1 before the beginning, and after a socket's end */
	bool is_file;
	uint64_t offset, end;
	struct event *readable, *writable;
	struct buf typed;
};

static LIST_HEAD(, stream) all;
static size_t stream_count;

static struct stream *
by_number(const struct streams *owner, uint32_t number)
{
	struct stream *s;

	LIST_FOREACH(s, &all, entry)
		if (s->owner == owner && s->number == number)
			break;
	return s;
}

static struct stream *
by_request(uint32_t id)
{
	struct stream *s;

	LIST_FOREACH(s, &all, entry)
		if (s->request == id && id != 0)
			break;
	return s;
}

static void
forget_typed(struct stream *s)
{
	s->owner->typed -= s->typed.len;
	buf_free(&s->typed);
	loop_free(&s->writable);
}

static void
hang_up(struct stream *s)
{
	forget_typed(s);
	loop_free(&s->readable);
	fd_close(&s->fd);
}

static void
stream_free(struct stream *s)
{
	if (s->request != 0)
		engine_abandon(s->request);
	if (s->ready)
		TAILQ_REMOVE(&s->owner->ready, s, turn);
	hang_up(s);
	LIST_REMOVE(s, entry);
	s->owner->count--;
	stream_count--;
	free(s->error);
	free(s);
}

static void
finish(struct stream *s, const char *error)
{
	frames_send_closed(s->owner->frames, s->number, error);
	s->owner->stirred(s->owner->arg);
	stream_free(s);
}

static void
enqueue(struct stream *s)
{
	if (!s->ready)
		TAILQ_INSERT_TAIL(&s->owner->ready, s, turn);
	s->ready = true;
}

static void
stir(struct stream *s)
{
	enqueue(s);
	s->owner->stirred(s->owner->arg);
}

static void
on_readable(int fd, short what, void *arg)
{
	struct stream *s = arg;

	event_del(s->readable);
	stir(s);
}

static void
pass_file(struct stream *s, char *piece)
{
	uint64_t left = s->end - s->offset;
	ssize_t len = pread(s->fd, piece, left < PIECE_MAX ? left : PIECE_MAX,
	    (off_t)s->offset);

	if (len <= 0) {
		finish(s, "the file cannot be read; see toyonctl doctor");
		return;
	}
	frames_send(s->owner->frames, s->number, piece, (size_t)len);
	s->offset += (uint64_t)len;
	if (s->offset < s->end || s->request == 0)
		enqueue(s);
}

static void
pass_socket(struct stream *s, char *piece)
{
	ssize_t len = read(s->fd, piece, PIECE_MAX);

	if (len > 0)
		frames_send(s->owner->frames, s->number, piece, (size_t)len);
	if (len > 0 || (len == -1 && (errno == EAGAIN || errno == EINTR)))
		event_add(s->readable, NULL);
	else {
		hang_up(s);
		enqueue(s);
	}
}

bool
streams_pass_one(struct streams *owner)
{
	struct stream *s = TAILQ_FIRST(&owner->ready);
	char piece[PIECE_MAX];

	if (s == NULL)
		return false;
	TAILQ_REMOVE(&owner->ready, s, turn);
	s->ready = false;

	if (s->is_file && s->offset < s->end)
		pass_file(s, piece);
	else if (!s->is_file && s->fd != -1)
		pass_socket(s, piece);
	else if (s->request == 0)
		finish(s, s->error);
	return true;
}

/* A socket that takes no more may still have something to say. */
static void
pass_typed(int fd, short what, void *arg)
{
	struct stream *s = arg;
	ssize_t len = write(s->fd, buf_str(&s->typed), s->typed.len);

	if (len > 0) {
		buf_drop(&s->typed, (size_t)len);
		s->owner->typed -= (size_t)len;
	}
	if (s->typed.len == 0 ||
	    (len == -1 && errno != EAGAIN && errno != EINTR))
		forget_typed(s);
	else if (s->writable == NULL)
		s->writable = loop_watch(s->fd, EV_WRITE, pass_typed, s);
}

static void
take_bytes(void *arg, uint32_t number, const void *bytes, size_t len)
{
	struct stream *s = by_number(arg, number);

	if (s == NULL || s->is_file)
		return;
	if (s->owner->typed + len > TYPED_MAX) {
		finish(s, "the terminal is not reading what is typed");
		return;
	}
	buf_add(&s->typed, bytes, len);
	s->owner->typed += len;
	if (s->fd != -1)
		pass_typed(s->fd, EV_WRITE, s);
}

static void
take_open(void *arg, uint32_t number, const char *path, const char *arguments)
{
	struct streams *owner = arg;
	struct stream *s = by_number(owner, number);
	const char *refusal = NULL;
	uint32_t request = 0;

	if (s != NULL) {
		finish(s, "a stream of this number was open already");
		return;
	}
	if (owner->count == STREAMS_EACH_MAX || stream_count == STREAMS_MAX)
		refusal = "too many streams are open; close some";
	else if ((request = engine_ask_stream(owner->token, path, arguments)) ==
	    0)
		refusal = "the engine is busy or restarting; try again";
	if (refusal != NULL) {
		frames_send_closed(owner->frames, number, refusal);
		return;
	}

	s = xcalloc(1, sizeof(*s));
	*s = (struct stream){
		.owner = owner, .number = number, .request = request, .fd = -1
	};
	LIST_INSERT_HEAD(&all, s, entry);
	owner->count++;
	stream_count++;
}

static void
take_close(void *arg, uint32_t number)
{
	struct stream *s = by_number(arg, number);

	if (s != NULL)
		finish(s, NULL);
}

const struct frames_handler streams_handler = { take_open, take_close,
	take_bytes };

bool
stream_handle_begun(void *arg, struct msg *m)
{
	struct stream *s = by_request(m->id);
	bool is_file = msg_get_bool(m);
	uint64_t offset = msg_get_u64(m), end = msg_get_u64(m);

	if (!msg_end(m) || (s != NULL && s->fd != -1))
		return false;
	if (s == NULL)
		return true;

	s->fd = msg_take_fd(m);
	s->is_file = is_file;
	s->offset = offset;
	s->end = end;
	if (is_file) {
		forget_typed(s);
		stir(s);
	} else if (fd_nonblock(s->fd) == -1)
		finish(s, "the stream's socket cannot be used");
	else {
		s->readable = loop_watch(s->fd, EV_READ, on_readable, s);
		if (s->typed.len > 0)
			pass_typed(s->fd, EV_WRITE, s);
	}
	return true;
}

bool
stream_handle_grew(void *arg, struct msg *m)
{
	struct stream *s = by_request(m->id);
	uint64_t end = msg_get_u64(m);

	if (s != NULL && end > s->end) {
		s->end = end;
		stir(s);
	}
	return msg_end(m);
}

void
stream_settle(uint32_t id, unsigned status, const char *body)
{
	struct stream *s = by_request(id);
	json_t *reply;

	if (s == NULL)
		return;
	if (status != 200) {
		reply = json_loads(body, 0, NULL);
		xstrset(&s->error, json_get_string(reply, "error"));
		json_decref(reply);
	}
	s->request = 0;
	stir(s);
}

void
streams_init(struct streams *owner, const char *token, void (*stirred)(void *),
    void *arg)
{
	*owner = (struct streams){
		.token = token, .stirred = stirred, .arg = arg
	};
	TAILQ_INIT(&owner->ready);
}

void
streams_free(struct streams *owner)
{
	struct stream *s, *next;

	LIST_FOREACH_SAFE(s, &all, entry, next)
		if (s->owner == owner)
			stream_free(s);
}
