/* JSON-RPC with the chat's one agent, a message a line, over its streams. */

#include <sys/queue.h>

#include <errno.h>
#include <event2/buffer.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/buf.h"
#include "lib/fd.h"
#include "lib/ipc/proto.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/quota.h"
#include "toyond/chat/report.h"
#include "toyond/chat/rpc.h"

#define READ_SIZE (64 * KB)
#define LAST_WORDS_MAX (4 * KB)
#define METHOD_NOT_FOUND (-32601)

/* More than a socket holds; what the agent left running may write for ever. */
#define CLOSING_READS 64

enum {
	INPUT,
	OUTPUT,
	ERRORS,
	STREAMS
};

struct call {
	LIST_ENTRY(call) entry;
	json_int_t id;
	rpc_answer_fn *answer;
};

static struct rpc {
	const struct rpc_peer *peer; /* NULL while closed */
	int fd[STREAMS];
	struct event *ready[STREAMS];
	struct event *room; /* while the agent waits for the engine */

	struct evbuffer *unsent;
	struct buf unread; /* the start of a line */
	struct buf last_words;
	const char *fault;

	LIST_HEAD(, call) calls;
	json_int_t last_id;
} rpc;

static void
blame(const char *fault)
{
	if (rpc.fault == NULL)
		rpc.fault = fault;
	if (rpc.ready[OUTPUT] != NULL)
		event_active(rpc.ready[OUTPUT], EV_READ, 0);
}

static bool
would_block(void)
{
	return errno == EAGAIN || errno == EINTR;
}

static void
flush(int fd, short what, void *arg)
{
	/*
	 * If it has closed its input, its exit or its silence tells the rest.
	 */
	if (evbuffer_write(rpc.unsent, fd) == -1 && !would_block())
		evbuffer_drain(rpc.unsent, evbuffer_get_length(rpc.unsent));

	if (evbuffer_get_length(rpc.unsent) == 0)
		loop_free(&rpc.ready[INPUT]);
	else if (rpc.ready[INPUT] == NULL)
		rpc.ready[INPUT] = loop_watch(fd, EV_WRITE, flush, NULL);
}

static int
add_unsent(const char *text, size_t len, void *arg)
{
	return evbuffer_add(rpc.unsent, text, len);
}

static void
send_message(json_t *message)
{
	json_object_set_new(message, "jsonrpc", json_string("2.0"));

	if (evbuffer_get_length(rpc.unsent) > RPC_QUEUE_MAX)
		blame("does not read its input");
	else if (json_dump_callback(message, add_unsent, NULL, JSON_COMPACT) ==
		-1 ||
	    add_unsent("\n", 1, NULL) == -1)
		fatalx("cannot make a message for the agent");
	else
		flush(rpc.fd[INPUT], EV_WRITE, NULL);
	json_decref(message);
}

void
rpc_call(const char *method, json_t *params, rpc_answer_fn *answer)
{
	struct call *call = xcalloc(1, sizeof(*call));

	call->id = ++rpc.last_id;
	call->answer = answer;
	LIST_INSERT_HEAD(&rpc.calls, call, entry);
	send_message(json_pack("{s:I, s:s, s:o}", "id", call->id, "method",
	    method, "params", params));
}

void
rpc_notify(const char *method, json_t *params)
{
	send_message(json_pack("{s:s, s:o}", "method", method, "params",
	    params));
}

void
rpc_reply(json_t *id, json_t *result)
{
	send_message(json_pack("{s:O, s:o}", "id", id, "result", result));
}

static void
take_answer(const json_t *id, json_t *message)
{
	json_t *error = json_object_get(message, "error");
	rpc_answer_fn *answer;
	struct call *call;

	LIST_FOREACH(call, &rpc.calls, entry)
		if (json_number_value(id) == (double)call->id)
			break;
	if (call == NULL)
		return;
	answer = call->answer;
	LIST_REMOVE(call, entry);
	free(call);

	if (error != NULL && !json_is_null(error))
		answer(NULL, error);
	else
		answer(json_object_get(message, "result"), NULL);
}

static void
take_call(const char *name, json_t *id, json_t *params)
{
	const struct rpc_method *method = rpc.peer->methods;

	while (method->name != NULL && strcmp(method->name, name) != 0)
		method++;

	if (id == NULL) {
		if (method->notification != NULL)
			method->notification(params);
		else
			rpc.peer->other_notification(name, params);
	} else if (method->request != NULL)
		method->request(id, params);
	else
		send_message(json_pack("{s:O, s:{s:i, s:s}}", "id", id, "error",
		    "code", METHOD_NOT_FOUND, "message", "Method not found"));
}

static void
keep_last_words(const char *text, size_t len)
{
	buf_add(&rpc.last_words, text, len);
	if (rpc.last_words.len > LAST_WORDS_MAX)
		buf_drop(&rpc.last_words, rpc.last_words.len - LAST_WORDS_MAX);
}

static void
take_line(const char *line, size_t len)
{
	json_t *message = decode_line(line, len);
	json_t *id = json_object_get(message, "id");
	const char *method = json_get_string(message, "method");

	if (method != NULL)
		take_call(method, id, json_object_get(message, "params"));
	else if (id != NULL)
		take_answer(id, message);
	else if (message == NULL && line[0] == '{' &&
	    memmem(line, len, "\"jsonrpc\"", strlen("\"jsonrpc\"")) != NULL)
		/* To pass over it might leave one of us waiting for ever. */
		blame("sent a message that is not JSON");
	else
		keep_last_words(line, len);
	json_decref(message);
}

/* What a line would cost is known before it is parsed. */
static void
weigh_line(const char *line, size_t len)
{
	const char *fault;

	if (len > RPC_VALUES_MAX && decode_count(line, len) > RPC_VALUES_MAX) {
		blame("sent a message of over a million values");
		return;
	}
	take_line(line, len);
	if ((fault = quota_exceeded(len)) != NULL)
		blame(fault);
}

/* Only the last fresh bytes can hold a newline. */
static void
take_lines(size_t fresh)
{
	const char *end = rpc.unread.data + rpc.unread.len;
	const char *line = rpc.unread.data, *from = end - fresh;

	while (rpc.fault == NULL &&
	    (from = memchr(from, '\n', (size_t)(end - from))) != NULL) {
		from++;
		weigh_line(line, (size_t)(from - line));
		line = from;
	}

	if (line == end)
		buf_free(&rpc.unread);
	else if (line != rpc.unread.data)
		buf_drop(&rpc.unread, (size_t)(line - rpc.unread.data));
	if (rpc.unread.len > RPC_LINE_MAX)
		blame("sent a message of over 64 MB");
}

/* Returns whether there may be more to read at once. */
static bool
read_stream(int stream)
{
	char bytes[READ_SIZE];
	ssize_t n = 0;

	if (rpc.ready[stream] == NULL)
		return false;
	if (stream == ERRORS || rpc.fault == NULL)
		n = read(rpc.fd[stream], bytes, sizeof(bytes));
	if (n == -1 && would_block())
		return false;

	if (n <= 0) {
		loop_free(&rpc.ready[stream]);
		if (stream == OUTPUT)
			rpc.peer->lost(rpc.fault);
	} else if (stream == ERRORS)
		keep_last_words(bytes, (size_t)n);
	else {
		buf_add(&rpc.unread, bytes, (size_t)n);
		take_lines((size_t)n);
	}
	return n > 0;
}

static void
read_on(int fd, short what, void *arg)
{
	loop_free(&rpc.room);
	if (rpc.ready[OUTPUT] != NULL)
		event_add(rpc.ready[OUTPUT], NULL);
}

/* The agent is read no faster than the engine takes what comes of it. */
static void
readable(int fd, short what, void *arg)
{
	if (fd != rpc.fd[OUTPUT])
		read_stream(ERRORS);
	else if (rpc.fault != NULL || !report_is_behind())
		read_stream(OUTPUT);
	else {
		event_del(rpc.ready[OUTPUT]);
		rpc.room = loop_watch(PROTO_FD, EV_WRITE, read_on, NULL);
	}
}

void
rpc_open(const int streams[3], const struct rpc_peer *peer)
{
	rpc.peer = peer;
	if ((rpc.unsent = evbuffer_new()) == NULL)
		fatalx("out of memory");

	for (int i = 0; i < STREAMS; i++) {
		if (fd_nonblock(rpc.fd[i] = streams[i]) == -1)
			fatal("cannot use the agent's streams");
		if (i != INPUT)
			rpc.ready[i] = loop_watch(streams[i], EV_READ, readable,
			    NULL);
	}
}

char *
rpc_close(void)
{
	struct call *call, *next;
	char *last_words;

	if (rpc.peer == NULL)
		return xstrdup("");
	for (int stream = OUTPUT; stream <= ERRORS; stream++)
		for (int i = 0; i < CLOSING_READS && read_stream(stream); i++)
			continue;

	for (int i = 0; i < STREAMS; i++) {
		loop_free(&rpc.ready[i]);
		fd_close(&rpc.fd[i]);
	}
	loop_free(&rpc.room);
	LIST_FOREACH_SAFE(call, &rpc.calls, entry, next)
		free(call);
	buf_trim(&rpc.last_words);
	last_words = text_repair(buf_str(&rpc.last_words), rpc.last_words.len);

	buf_free(&rpc.last_words);
	buf_free(&rpc.unread);
	evbuffer_free(rpc.unsent);
	rpc = (struct rpc){ 0 };
	return last_words;
}
