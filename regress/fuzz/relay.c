/*
 * One message through the relay's parser, gate and rewriting.  The first byte
 * picks the setting, and the second the size of the pieces that the rest comes
 * in.  What comes out must be one message to a stricter reader, and the same
 * as if it had all come at once.
 */

#include <unistd.h>

#include "lib/fd.h"
#include "regress/fuzz/http.h"
#include "regress/fuzz/peers.h"
#include "toyond/front/flow.h"
#include "toyond/front/rewrite.h"

#define TAG_START "<script src=\"" REWRITE_SCRIPT_PATH

struct passage {
	llhttp_type_t type;
	unsigned setting;
	struct gate_config config;
	bool plain; /* so the body must be left as it is */

	struct verdict verdict;
	bool done, bare, tagged;
	struct buf out;
};

static bool
pass_request(struct passage *p, struct flow *f)
{
	struct rewrite rw = { 4141, 3000 };

	p->verdict = (p->setting & 4 ? gate_inside : gate)(&p->config,
	    &f->head);
	if (p->verdict.route == ROUTE_PREVIEW) {
		rw.remote = p->verdict.remote ? &p->config.remote : NULL;
		rewrite_request(&rw, &f->head);
	}
	return p->verdict.route != ROUTE_REFUSED;
}

static bool
pass_response(struct passage *p, struct flow *f)
{
	struct rewrite rw = { .site_port = 4141,
		.server_port = 3000,
		.remote = p->config.remote.form != REMOTE_OFF ?
		    &p->config.remote :
		    NULL,
		.port_80 = p->setting & 4,
		.origin = "http://web-s1.toyon.localhost:4141",
		.framed = !p->plain,
		.takes_chunks = p->setting & 8 };
	unsigned status = f->head.status;

	if (!head_is_plain(&f->head))
		return false;
	p->bare = status < 200 || status == 204 || status == 304;
	f->tag = rewrite_response(&rw, &f->head, &f->unpack);
	p->tagged = f->tag != NULL;
	return true;
}

static void
pump(struct passage *p, struct flow *f, const int pair[2])
{
	do {
		ENSURE(flow_pump(f, pair[0]));
		peer_drain(pair[1], &p->out);
	} while (flow_has_output(f) && f->state != FLOW_BROKEN);
}

static void
pass(struct passage *p, struct bytes text, size_t step)
{
	static int pair[2];
	struct buf unread = { 0 };
	struct flow f;

	if (pair[0] == 0)
		ENSURE(fd_socketpair(pair) == 0 && fd_nonblock(pair[0]) == 0);
	flow_init(&f, p->type);
	while (!f.ended && f.state != FLOW_BROKEN && f.state != FLOW_DONE) {
		step = step < text.len ? step : text.len;
		ENSURE(write(pair[1], text.at, step) == (ssize_t)step);
		text = (struct bytes){ text.at + step, text.len - step };
		flow_read(&f, pair[0]);
		f.ended = step == 0;
		pump(p, &f, pair);

		if (f.state != FLOW_AT_HEAD)
			continue;
		if (!(p->type == HTTP_REQUEST ? pass_request : pass_response)(p,
			&f))
			break;
		flow_forward(&f, false, p->bare);
		pump(p, &f, pair);
	}
	p->done = f.state == FLOW_DONE;
	peer_drain(pair[0], &unread);
	buf_free(&unread);
	flow_free(&f);
}

/* Reads what came out, and frees that.  Returns whether it is whole. */
static bool
read_back(struct passage *p, struct http *m)
{
	struct bytes out = { buf_str(&p->out), p->out.len };
	bool whole = http_take(&out,
	    p->type == HTTP_REQUEST ? HTTP_ASKS :
		p->bare		    ? HTTP_ANSWERS_BARE :
				      HTTP_ANSWERS,
	    m);

	ENSURE(whole ? out.len == 0 : !p->done);
	buf_free(&p->out);
	return p->done;
}

static bool
is_same(const struct buf *a, const struct buf *b)
{
	return a->len == b->len && memcmp(buf_str(a), buf_str(b), a->len) == 0;
}

static void
check_request(const struct passage *p, const struct http *m)
{
	ENSURE(http_count(m, "host") == 1);
	if (p->verdict.route != ROUTE_PREVIEW)
		return;

	http_ensure_local(m);
	for (size_t i = 0; p->verdict.remote && i < m->fields.n; i += 2)
		ENSURE(strcmp(m->fields.v[i], "cookie") != 0 ||
		    strcasestr(m->fields.v[i + 1], "__Secure-toyon-") == NULL);
}

FUZZ(request)
{
	struct bytes input = { data, len };
	struct passage whole = { HTTP_REQUEST, fuzz_byte(&input) }, split;
	size_t step = fuzz_byte(&input) + 1;
	struct buf text = { 0 };
	struct http a, b;

	whole.config = http_gate(whole.setting & 3);
	split = whole;
	http_add_cookies(&text, input, &whole.config);
	input = (struct bytes){ buf_str(&text), text.len };
	pass(&whole, input, input.len);
	pass(&split, input, step);

	ENSURE(whole.verdict.route == split.verdict.route);
	ENSURE(whole.done == split.done);
	read_back(&whole, &a);
	if (read_back(&split, &b)) {
		ENSURE(is_same(&a.start, &b.start) &&
		    is_same(&a.body, &b.body));
		ENSURE(strv_equal(&a.fields, &b.fields));
		check_request(&whole, &a);
	}
	http_free(&a);
	http_free(&b);
	buf_free(&text);
}

/* As a browser reads one, by RFC 6265. */
static void
check_cookie(const char *cookie)
{
	while ((cookie = strchr(cookie, ';')) != NULL) {
		cookie += 1 + strspn(cookie + 1, " \t");
		ENSURE(strncasecmp(cookie, "domain", 6) != 0 ||
		    cookie[6 + strspn(cookie + 6, " \t")] != '=');
	}
}

/* Returns where the script was. */
static size_t
remove_tag(struct buf *page)
{
	struct bytes rest = { buf_str(page), page->len };
	size_t place = fuzz_cut_bytes(&rest, TAG_START).len;

	ENSURE(place < page->len);
	fuzz_cut_bytes(&rest, "</script>");
	memmove(page->data + place, rest.at, rest.len);
	page->len = place + rest.len;
	return place;
}

FUZZ(response)
{
	struct bytes input = { data, len };
	struct passage whole = { HTTP_RESPONSE, fuzz_byte(&input) };
	size_t step = fuzz_byte(&input) + 1;
	struct passage split, plain;
	struct http a, b, c;

	if (memmem(data, len, TAG_START, strlen(TAG_START)) != NULL)
		return;
	whole.config = http_gate(whole.setting & 3);
	plain = split = whole;
	plain.plain = true;
	pass(&whole, input, input.len);
	pass(&split, input, step);
	pass(&plain, input, input.len);

	ENSURE(whole.done == split.done && !plain.tagged);
	read_back(&whole, &a);
	read_back(&plain, &c);
	if (read_back(&split, &b)) {
		ENSURE(!whole.tagged ||
		    remove_tag(&a.body) == remove_tag(&b.body));
		ENSURE(is_same(&a.body, &b.body));
		ENSURE(is_same(&a.body, &c.body) ||
		    (whole.tagged && http_count(&c, "content-encoding") == 1));
		ENSURE(http_count(&a, "clear-site-data") == 0);
		for (size_t i = 0; i < a.fields.n; i += 2)
			if (strcmp(a.fields.v[i], "set-cookie") == 0)
				check_cookie(a.fields.v[i + 1]);
	}
	http_free(&a);
	http_free(&b);
	http_free(&c);
}
