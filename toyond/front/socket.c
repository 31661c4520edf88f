/* Each tab's WebSocket. */

#include <sys/queue.h>
#include <sys/socket.h>

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/loop.h"
#include "lib/port.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/front/bearer.h"
#include "toyond/front/socket.h"
#include "toyond/front/stream.h"

#define PATH "/api/v1/socket"
#define PROTOCOL "toyon"
#define BEARER "bearer."

#define SOCKETS_MAX 64

/* With this much unsent, no stream is read; with the second, nor is the tab. */
#define AHEAD_MAX (64 * KB)
#define BACKLOG_MAX (512 * KB)

struct socket {
	LIST_ENTRY(socket) entry;
	int sock;
	bool remote;
	struct event *readable, *writable, *turn;
	struct buf out;
	char *token; /* which the engine wants with each stream */
	struct streams streams;
};

static LIST_HEAD(, socket) sockets;
static size_t socket_count;

static void
socket_free(struct socket *s)
{
	streams_free(&s->streams);
	frames_free(s->streams.frames);
	loop_free(&s->readable);
	loop_free(&s->writable);
	loop_free(&s->turn);
	close(s->sock);
	buf_free(&s->out);
	sodium_memzero(s->token, strlen(s->token));
	free(s->token);
	LIST_REMOVE(s, entry);
	socket_count--;
	free(s);
}

static bool
receive(struct socket *s)
{
	char bytes[16 * KB];
	ssize_t len = read(s->sock, bytes, sizeof(bytes));

	if (len > 0)
		frames_feed(s->streams.frames, bytes, (size_t)len);
	return len > 0 || (len == -1 && (errno == EAGAIN || errno == EINTR));
}

static bool
transmit(struct socket *s)
{
	ssize_t len;

	if (s->out.len == 0)
		return true;
	if ((len = write(s->sock, s->out.data, s->out.len)) == -1)
		return errno == EAGAIN || errno == EINTR;

	if ((size_t)len == s->out.len)
		buf_free(&s->out);
	else
		buf_drop(&s->out, (size_t)len);
	return true;
}

/*
 * A stream with more to give waits for the next turn, so all tabs get theirs.
 */
static void
advance(int sock, short what, void *arg)
{
	struct socket *s = arg;
	bool sound = !(what & EV_READ) || receive(s), more = true;

	while (more && s->out.len < AHEAD_MAX &&
	    !frames_are_over(s->streams.frames))
		more = streams_pass_one(&s->streams);

	if (!transmit(s) || !sound || frames_are_over(s->streams.frames)) {
		socket_free(s);
		return;
	}
	loop_watch_if(s->out.len < BACKLOG_MAX, &s->readable, s->sock, EV_READ,
	    advance, s);
	loop_watch_if(more || s->out.len > 0, &s->writable, s->sock, EV_WRITE,
	    advance, s);
}

static void
stirred(void *arg)
{
	event_active(((struct socket *)arg)->turn, EV_TIMEOUT, 0);
}

/* A page cannot set a field of its own, but it can name subprotocols. */
static char *
token_of(const struct head *h)
{
	struct strv protocols = { 0 };
	char *token = NULL;

	head_list(h, "Sec-WebSocket-Protocol", &protocols);
	STRV_FOREACH(protocol, &protocols)
		if (text_starts(protocol, BEARER))
			xstrset(&token, protocol + strlen(BEARER));
	if (!strv_has(&protocols, PROTOCOL))
		xstrset(&token, NULL);
	strv_free(&protocols);
	return token;
}

static char *
accept_of(const struct head *h)
{
	const char *key = head_get(h, "Sec-WebSocket-Key");

	if (head_count(h, "Sec-WebSocket-Key") != 1 ||
	    strcmp(h->method, "GET") != 0 || h->minor != 1 ||
	    h->framing == FRAMING_CHUNKED || h->length > 0 ||
	    !head_lists(h, "Connection", "Upgrade") ||
	    !head_lists(h, "Upgrade", "websocket") ||
	    !head_is(h, "Sec-WebSocket-Version", "13"))
		return NULL;
	return frames_accept(key);
}

bool
socket_is_wanted(const struct head *h)
{
	return strcmp(buf_str(&h->target), PATH) == 0;
}

unsigned
socket_admit(const struct head *h, const char **why)
{
	char *token = token_of(h), *accept = accept_of(h);
	unsigned refusal = 0;

	if (token == NULL || !bearer_is_token(token)) {
		*why = "offer the subprotocols " PROTOCOL " and " BEARER
		       "TOKEN, with the token from ~/.toyon/token";
		refusal = 401;
	} else if (accept == NULL) {
		*why = "ask for a WebSocket here, of version 13";
		refusal = 400;
	} else if (socket_count == SOCKETS_MAX) {
		*why = "too many tabs are open on Toyon; close one";
		refusal = 503;
	}
	free(accept);
	free(token);
	return refusal;
}

void
socket_serve(int sock, const struct head *h, bool remote)
{
	struct socket *s = xcalloc(1, sizeof(*s));
	char *accept = accept_of(h);
	int on = 1;

	/* A tab that vanishes without a word must give its place back. */
	setsockopt(sock, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof(on));

	s->sock = sock;
	s->remote = remote;
	s->token = token_of(h);
	s->turn = loop_timer(advance, s);
	streams_init(&s->streams, s->token, stirred, s);
	s->streams.frames = frames_new(&streams_handler, &s->streams, &s->out);
	LIST_INSERT_HEAD(&sockets, s, entry);
	socket_count++;

	buf_addf(&s->out,
	    "HTTP/1.1 101 Switching Protocols\r\n"
	    "Connection: Upgrade\r\nUpgrade: websocket\r\n"
	    "Sec-WebSocket-Accept: %s\r\n"
	    "Sec-WebSocket-Protocol: " PROTOCOL "\r\n\r\n",
	    accept);
	free(accept);
	stirred(s);
}

void
socket_close_all(enum frames_end code, const char *why)
{
	struct socket *s, *next;

	LIST_FOREACH_SAFE(s, &sockets, entry, next) {
		frames_end(s->streams.frames, code, why);
		transmit(s);
		socket_free(s);
	}
}

void
socket_close_remote(void)
{
	struct socket *s, *next;

	LIST_FOREACH_SAFE(s, &sockets, entry, next)
		if (s->remote)
			socket_free(s);
}

void
socket_close_port(unsigned port)
{
	struct socket *s, *next;

	LIST_FOREACH_SAFE(s, &sockets, entry, next)
		if (port_of(s->sock) == port)
			socket_free(s);
}
