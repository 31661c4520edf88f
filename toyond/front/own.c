/* The answers that the relay gives by itself. */

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/front/html.h"
#include "toyond/front/own.h"
#include "toyond/front/site.h"

static const char script[] = {
#include "framed.inc"
};

static const char style[] =
    ":root{color-scheme:light dark}"
    "body{font:16px/1.5 system-ui,sans-serif;max-width:52rem;margin:12vh "
    "auto;padding:0 1.5rem}"
    "h1{font-size:1.25rem}"
    "pre{font-size:.8125rem;white-space:pre-wrap;overflow-wrap:anywhere}";

static const struct {
	unsigned status;
	const char *title;
	const char *seconds; /* until the page looks again, or NULL */
} states[PREVIEW_STATES] = {
	[PREVIEW_STARTING] = { 503, "The preview is starting", "1" },
	[PREVIEW_FAILED] = { 502, "The preview has crashed", "2" },
	[PREVIEW_UNKNOWN] = { 404, "There is no such preview" },
};

/* Frees the body.  The fields are names and values in turn. */
static void
respond(struct buf *out, const struct head *request, unsigned status,
    const char *const *fields, struct buf *body)
{
	struct head h = {
		.status = status, .framing = FRAMING_LENGTH, .length = body->len
	};

	buf_adds(&h.target, site_reason(status));
	for (; *fields != NULL; fields += 2)
		head_add(&h, fields[0], fields[1]);
	head_add(&h, "X-Content-Type-Options", "nosniff");
	head_add(&h, "Cache-Control", "no-store");
	head_add_date(&h);
	head_write(&h, true, out);
	head_free(&h);

	if (request->method == NULL || strcmp(request->method, "HEAD") != 0)
		buf_add(out, buf_str(body), body->len);
	buf_free(body);
}

void
own_refusal(struct buf *out, const struct head *request, unsigned status,
    const char *why)
{
	struct strv fields = { 0 };
	struct buf body = { 0 };

	strv_extend(&fields, ARGV("Content-Type", REPLY_JSON));
	if (status == 401)
		strv_extend(&fields, ARGV("WWW-Authenticate", "Bearer"));
	if (status == 400 && head_get(request, "Upgrade") != NULL)
		strv_extend(&fields, ARGV("Sec-WebSocket-Version", "13"));

	buf_addf(&body, "{\"error\":\"%s\"}\n", why);
	respond(out, request, status, strv_list(&fields), &body);
	strv_free(&fields);
}

void
own_script(struct buf *out, const struct head *request)
{
	struct buf body = { 0 };

	if (!text_is_among(request->method, ARGV("GET", "HEAD"))) {
		respond(out, request, 405, ARGV("Allow", "GET, HEAD"), &body);
		return;
	}
	buf_add(&body, script, sizeof(script));
	respond(out, request, 200,
	    ARGV("Content-Type", "text/javascript; charset=utf-8"), &body);
}

void
own_probe(struct buf *out, const struct head *request, enum preview_state state)
{
	struct buf body = { 0 };

	if (state == PREVIEW_UP)
		buf_adds(&body, "yes");
	else
		buf_adds(&body, state == PREVIEW_UNKNOWN ? "no" : "not yet");
	respond(out, request, 200, ARGV("Content-Type", REPLY_TEXT), &body);
}

void
own_entry(struct buf *out, const struct head *request, const char *cookie)
{
	struct buf body = { 0 };
	char *url = xasprintf("https://%s%s", head_get(request, "Host"),
	    buf_str(&request->target));

	respond(out, request, 307,
	    ARGV("Location", url, "Set-Cookie", cookie, "Clear-Site-Data",
		"\"cache\", \"storage\""),
	    &body);
	free(url);
}

bool
own_is_for_page(const struct head *request)
{
	const char *accept = head_get(request, "Accept");

	return strcmp(request->method, "GET") == 0 && accept != NULL &&
	    strstr(accept, "text/html") != NULL;
}

static void
write_page(struct buf *page, enum preview_state state, const char *text)
{
	buf_adds(page,
	    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	    "<meta name=\"viewport\" content=\"width=device-width\">\n");
	if (states[state].seconds != NULL)
		buf_addf(page, "<meta http-equiv=\"refresh\" content=\"%s\">\n",
		    states[state].seconds);
	buf_addf(page,
	    "<title>%s</title>\n<style>%s</style>\n<h1>%s</h1>\n<pre>",
	    states[state].title, style, states[state].title);
	html_add_text(page, text);
	buf_adds(page, "</pre>\n</html>\n");
}

void
own_preview_state(struct buf *out, const struct head *request,
    enum preview_state state, const char *text)
{
	const char *const *for_page = ARGV("Content-Type",
	    "text/html; charset=utf-8", "Content-Security-Policy",
	    "default-src 'none'; style-src 'unsafe-inline'");
	const char *const *fields = ARGV("Content-Type", REPLY_TEXT);
	struct buf body = { 0 };

	if (own_is_for_page(request)) {
		fields = for_page;
		write_page(&body, state, text);
	} else
		buf_addf(&body, "%s.\n%s\n", states[state].title, text);
	respond(out, request, states[state].status, fields, &body);
}
