/* What a flow makes of each part that llhttp finds. */

#include <sys/uio.h>

#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/front/flow.h"
#include "toyond/front/html.h"
#include "toyond/front/unpack.h"

#define HELD_MAX (16 * KB)

static int
on_target(llhttp_t *parser, const char *at, size_t len)
{
	struct flow *f = parser->data;

	buf_add(&f->head.target, at, len);
	return 0;
}

/* Fields that follow a chunked body have passed no gate, and are dropped. */
static int
on_word(llhttp_t *parser, const char *at, size_t len)
{
	struct flow *f = parser->data;

	if (f->state == FLOW_IN_HEAD)
		buf_add(&f->word, at, len);
	return 0;
}

static int
on_name_end(llhttp_t *parser)
{
	struct flow *f = parser->data;

	if (f->state == FLOW_IN_HEAD)
		strv_add(&f->head.fields, buf_str(&f->word));
	buf_drop(&f->word, f->word.len);
	return 0;
}

static int
on_value_end(llhttp_t *parser)
{
	struct flow *f = parser->data;

	buf_trim(&f->word);
	return on_name_end(parser);
}

static int
on_head_end(llhttp_t *parser)
{
	struct flow *f = parser->data;
	struct head *h = &f->head;

	if (parser->type == HTTP_REQUEST)
		h->method = llhttp_method_name(parser->method);
	h->status = parser->status_code;
	h->major = parser->http_major;
	h->minor = parser->http_minor;
	h->keep_alive = h->minor == 1 && llhttp_should_keep_alive(parser);
	h->length = parser->flags & F_CONTENT_LENGTH ? parser->content_length :
						       0;
	if (parser->flags & F_CHUNKED)
		h->framing = FRAMING_CHUNKED;
	else if (parser->flags & F_CONTENT_LENGTH)
		h->framing = FRAMING_LENGTH;

	buf_free(&f->word);
	f->state = FLOW_AT_HEAD;
	return HPE_PAUSED;
}

static void
add_body(struct flow *f, const char *at, size_t len)
{
	bool chunked = f->head.framing == FRAMING_CHUNKED;

	if (len == 0)
		return;
	if (chunked)
		buf_addf(&f->out, "%zx\r\n", len);
	buf_add(&f->out, at, len);
	if (chunked)
		buf_adds(&f->out, "\r\n");
}

static void
place_tag(struct flow *f, bool at_end)
{
	const char *page = buf_str(&f->held);
	size_t place;

	if (f->tag == NULL ||
	    (!html_find_place(page, f->held.len, &place) && !at_end &&
		f->held.len < HELD_MAX))
		return;

	add_body(f, page, place);
	add_body(f, f->tag, strlen(f->tag));
	add_body(f, page + place, f->held.len - place);
	xstrset(&f->tag, NULL);
	buf_free(&f->held);
}

static void
add_page(struct flow *f, const char *at, size_t len)
{
	if (f->tag == NULL)
		add_body(f, at, len);
	else {
		buf_add(&f->held, at, len);
		place_tag(f, false);
	}
}

static bool
add_packed_page(struct flow *f, const char *at, size_t len)
{
	struct buf plain = { 0 };
	bool sound = unpack_piece(f->unpack, at, len, &plain);

	add_page(f, buf_str(&plain), plain.len);
	buf_free(&plain);
	return sound;
}

/* A body that is not in chunks comes in one piece for each parse. */
static int
on_body(llhttp_t *parser, const char *at, size_t len)
{
	struct flow *f = parser->data;

	if (f->unpack != NULL)
		return add_packed_page(f, at, len) ? 0 : -1;

	if (f->tag != NULL || (parser->flags & F_CHUNKED))
		add_page(f, at, len);
	else {
		f->piece = at;
		f->piece_len = len;
	}
	return 0;
}

int
flow_end_message(llhttp_t *parser)
{
	struct flow *f = parser->data;

	place_tag(f, true);
	unpack_free(&f->unpack);
	if (f->head.framing == FRAMING_CHUNKED)
		buf_adds(&f->out, "0\r\n\r\n");
	f->state = FLOW_DONE;
	return HPE_PAUSED;
}

static const llhttp_settings_t callbacks = {
	.on_url = on_target,
	.on_status = on_target,
	.on_header_field = on_word,
	.on_header_field_complete = on_name_end,
	.on_header_value = on_word,
	.on_header_value_complete = on_value_end,
	.on_headers_complete = on_head_end,
	.on_body = on_body,
	.on_message_complete = flow_end_message,
};

void
flow_init(struct flow *f, llhttp_type_t type)
{
	*f = (struct flow){ 0 };
	llhttp_init(&f->parser, type, &callbacks);
	f->parser.data = f;
}
