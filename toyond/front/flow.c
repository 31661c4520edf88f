/* One direction of a relayed connection. */

#include <sys/socket.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/xmalloc.h"
#include "toyond/front/flow.h"
#include "toyond/front/unpack.h"

#define BUFFER_SIZE (128 * KB)

/* Most input is passed on at once, so one buffer serves flow after flow. */
static char *spare;

static void
release_input(struct flow *f)
{
	if (spare == NULL)
		spare = f->in;
	else
		free(f->in);
	f->in = NULL;
	f->in_len = f->in_parsed = 0;
}

void
flow_free(struct flow *f)
{
	head_free(&f->head);
	buf_free(&f->word);
	buf_free(&f->out);
	buf_free(&f->held);
	free(f->tag);
	unpack_free(&f->unpack);
	release_input(f);
	flow_init(f, f->parser.type);
}

void
flow_next(struct flow *f)
{
	head_free(&f->head);
	f->head_size = 0;
	f->last = '\0';
	f->state = FLOW_IDLE;
	llhttp_reset(&f->parser);
}

void
flow_spill(struct flow *f)
{
	if (f->in_parsed < f->in_len)
		buf_add(&f->out, f->in + f->in_parsed,
		    f->in_len - f->in_parsed);
	f->in_parsed = f->in_len;
}

bool
flow_has_room(const struct flow *f)
{
	return !f->ended && f->in_len < BUFFER_SIZE;
}

bool
flow_has_output(const struct flow *f)
{
	return f->out.len > 0 || f->piece_len > 0;
}

bool
flow_read(struct flow *f, int sock)
{
	ssize_t n;

	if (f->in == NULL) {
		f->in = spare != NULL ? spare :
					xreallocarray(NULL, BUFFER_SIZE, 1);
		spare = NULL;
	}
	if ((n = recv(sock, f->in + f->in_len, BUFFER_SIZE - f->in_len, 0)) > 0)
		f->in_len += (size_t)n;
	else if (n == 0 || (errno != EAGAIN && errno != EINTR))
		f->ended = true;
	return f->in_len == BUFFER_SIZE;
}

/* llhttp joins folded lines and forgives some line ends, and does not tell. */
static void
inspect_head(struct flow *f, const char *text, size_t len)
{
	for (size_t i = 0; i < len; f->last = text[i++])
		if ((f->last == '\r') != (text[i] == '\n') ||
		    (f->last == '\n' && (text[i] == ' ' || text[i] == '\t')))
			f->head.ragged = true;

	if ((f->head_size += len) > HEAD_MAX)
		f->state = FLOW_BROKEN;
}

static void
parse(struct flow *f)
{
	const char *text = f->in != NULL ? f->in + f->in_parsed : "";
	size_t len = f->in_len - f->in_parsed;
	bool in_head = f->state == FLOW_IN_HEAD;
	llhttp_errno_t result;

	if (in_head && len > HEAD_MAX + 1 - f->head_size)
		len = HEAD_MAX + 1 - f->head_size;
	if (f->unpack != NULL && len > UNPACK_PIECE_MAX)
		len = UNPACK_PIECE_MAX;

	if ((result = llhttp_execute(&f->parser, text, len)) == HPE_PAUSED)
		len = (size_t)(llhttp_get_error_pos(&f->parser) - text);
	else if (result != HPE_OK) {
		f->state = FLOW_BROKEN;
		return;
	}

	f->in_parsed += len;
	if (in_head)
		inspect_head(f, text, len);
}

void
flow_forward(struct flow *f, bool closing, bool bodiless)
{
	head_write(&f->head, closing, &f->out);
	f->state = bodiless ? FLOW_DONE : FLOW_IN_BODY;
	if (!bodiless) {
		llhttp_resume(&f->parser);
		parse(f);
	}
}

static bool
wants_bytes(const struct flow *f)
{
	return f->state == FLOW_IDLE || f->state == FLOW_IN_HEAD ||
	    f->state == FLOW_IN_BODY;
}

static bool
flush(struct flow *f, int sock)
{
	struct iovec parts[] = {
		{ f->out.data, f->out.len },
		{ (char *)f->piece, f->piece_len },
	};
	struct msghdr whole = { .msg_iov = parts, .msg_iovlen = nitems(parts) };
	ssize_t n = sendmsg(sock, &whole, 0);

	if (n == -1)
		return errno == EAGAIN || errno == EINTR;

	if ((size_t)n < f->out.len)
		buf_drop(&f->out, (size_t)n);
	else {
		if (f->piece_len > 0) {
			f->piece += (size_t)n - f->out.len;
			f->piece_len -= (size_t)n - f->out.len;
		}
		buf_free(&f->out);
	}
	return true;
}

/* All that was read has been parsed and written. */
static void
drained(struct flow *f)
{
	release_input(f);
	if (!f->ended || !wants_bytes(f) || f->state == FLOW_IDLE)
		return;
	if (f->state == FLOW_IN_BODY && f->head.framing == FRAMING_UNSTATED)
		flow_end_message(&f->parser);
	else
		f->state = FLOW_BROKEN;
}

/* Some clients send one after a body.  It begins no request. */
static bool
skip_empty_line(struct flow *f)
{
	if (f->parser.type != HTTP_REQUEST || f->in_len - f->in_parsed < 2 ||
	    memcmp(f->in + f->in_parsed, "\r\n", 2) != 0)
		return false;
	f->in_parsed += 2;
	return true;
}

bool
flow_pump(struct flow *f, int sock)
{
	while (f->state != FLOW_BROKEN) {
		if (flow_has_output(f) && !flush(f, sock))
			return false;
		if (flow_has_output(f))
			break;

		if (f->in_parsed == f->in_len)
			drained(f);
		if (f->in == NULL || !wants_bytes(f))
			break;

		if (f->state == FLOW_IDLE && skip_empty_line(f))
			continue;
		if (f->state == FLOW_IDLE)
			f->state = FLOW_IN_HEAD;
		parse(f);
	}
	return true;
}
