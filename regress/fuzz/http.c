/* A second reading of HTTP/1.1. */

#include <ctype.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "regress/fuzz/http.h"
#include "toyond/front/cookie.h"

#define DIGITS "0123456789"
#define TOKEN DIGITS "abcdefghijklmnopqrstuvwxyz!#$%&'*+-.^_`|~"

/* The caller frees.  NULL if it has no end yet. */
static char *
take_line(struct bytes *text)
{
	struct bytes line;

	if (memmem(text->at, text->len, "\r\n", 2) == NULL)
		return NULL;
	line = fuzz_cut_bytes(text, "\r\n");
	for (size_t i = 0; i < line.len; i++)
		ENSURE(line.at[i] != '\0' && line.at[i] != '\r' &&
		    line.at[i] != '\n');
	return xstrndup(line.at, line.len);
}

static void
check_start(const char *line, enum http_kind kind)
{
	const char *target = strchr(line, ' ');

	ENSURE(target != NULL);
	if (kind == HTTP_ASKS) {
		const char *end = target + 1 + strcspn(target + 1, " \t\f\v");

		ENSURE(target > line && target[1] == '/');
		ENSURE(strcmp(end, " HTTP/1.1") == 0 ||
		    strcmp(end, " HTTP/1.0") == 0);
	} else
		ENSURE(text_starts(line, "HTTP/1.1 ") && target[1] != '0' &&
		    strspn(target + 1, DIGITS) == 3 && target[4] == ' ');
}

static bool
take_head(struct bytes *text, enum http_kind kind, struct http *m)
{
	char *line = take_line(text);

	if (line == NULL)
		return false;
	check_start(line, kind);
	buf_adds(&m->start, line);

	for (free(line); (line = take_line(text)) != NULL && *line != '\0';
	     free(line)) {
		char *value = line, *name;

		ENSURE(strchr(line, ':') != NULL);
		for (char *c = name = fuzz_cut(&value, ":"); *c != '\0'; c++)
			*c = (char)tolower((unsigned char)*c);
		ENSURE(*name != '\0' && name[strspn(name, TOKEN)] == '\0');
		strv_add(&m->fields, name);
		strv_add(&m->fields, value + strspn(value, " \t"));
	}
	if (line == NULL)
		return false;
	free(line);
	return true;
}

static bool
take_body(struct bytes *text, unsigned long long len, struct http *m)
{
	size_t there = len < text->len ? len : text->len;

	buf_add(&m->body, text->at, there);
	text->at += there;
	text->len -= there;
	return there == len;
}

static bool
take_chunks(struct bytes *text, struct http *m)
{
	for (unsigned long long len = 1; len > 0;) {
		char *line = take_line(text);

		if (line == NULL)
			return false;
		ENSURE(*line != '\0' &&
		    line[strspn(line, DIGITS "abcdef")] == '\0');
		len = strtoull(line, NULL, 16);
		free(line);
		if (!take_body(text, len, m) || text->len < 2)
			return false;
		ENSURE(fuzz_cut_bytes(text, "\r\n").len == 0);
	}
	return true;
}

bool
http_take(struct bytes *text, enum http_kind kind, struct http *m)
{
	const char *length;

	*m = (struct http){ 0 };
	if (!take_head(text, kind, m))
		return false;
	length = http_get(m, "content-length");
	ENSURE(http_count(m, "content-length") +
		http_count(m, "transfer-encoding") <=
	    1);
	ENSURE(length[strspn(length, DIGITS)] == '\0');

	if (kind == HTTP_ANSWERS_BARE)
		return true;
	if (http_count(m, "transfer-encoding") == 1) {
		ENSURE(strcmp(http_get(m, "transfer-encoding"), "chunked") ==
		    0);
		return take_chunks(text, m);
	}
	return take_body(text,
	    *length == '\0' && kind == HTTP_ANSWERS ?
		text->len :
		strtoull(length, NULL, 10),
	    m);
}

void
http_free(struct http *m)
{
	buf_free(&m->start);
	strv_free(&m->fields);
	buf_free(&m->body);
}

size_t
http_count(const struct http *m, const char *name)
{
	size_t count = 0;

	for (size_t i = 0; i < m->fields.n; i += 2)
		count += strcmp(m->fields.v[i], name) == 0;
	return count;
}

const char *
http_get(const struct http *m, const char *name)
{
	for (size_t i = m->fields.n; i > 0; i -= 2)
		if (strcmp(m->fields.v[i - 2], name) == 0)
			return m->fields.v[i - 1];
	return "";
}

void
http_ensure_local(const struct http *m)
{
	ENSURE(http_count(m, "host") == 1 &&
	    strcmp(http_get(m, "host"), "localhost:3000") == 0);
	ENSURE(http_count(m, "x-forwarded-host") == 0);
}

struct gate_config
http_gate(unsigned form)
{
	return (struct gate_config){ 4141,
		{ form % REMOTE_FORMS, "box.test", { "web-s1", "web-s2" } } };
}

void
http_add_cookies(struct buf *out, struct bytes text,
    const struct gate_config *config)
{
	while (text.len > 0) {
		bool is_pass = text.len >= 5 && !memcmp(text.at, "$PASS", 5);
		size_t len = 1;

		if (is_pass ||
		    (text.len >= 5 && !memcmp(text.at, "$MARK", 5))) {
			char *cookie = is_pass ?
			    cookie_new_pass(config) :
			    cookie_new_mark(config, REMOTE_FIRST_PORT);

			buf_add(out, cookie, strcspn(cookie, ";"));
			free(cookie);
			len = 5;
		} else
			buf_add(out, text.at, 1);
		text.at += len;
		text.len -= len;
	}
}
