/* The head of an HTTP request or response, once parsed. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "lib/xmalloc.h"
#include "toyond/front/head.h"

#define USUAL_SIZE 900

/* Each that Connection names takes a pass over all the fields. */
#define OPTIONS_MAX 16

/*
 * Each request is searched dozens of times, and the first letter mostly tells.
 */
bool
head_same(const char *field, const char *name)
{
	return (field[0] | 0x20) == (name[0] | 0x20) &&
	    strcasecmp(field, name) == 0;
}

size_t
head_count(const struct head *h, const char *name)
{
	size_t count = 0;

	for (size_t i = 0; i + 1 < h->fields.n; i += 2)
		count += head_same(h->fields.v[i], name);
	return count;
}

const char *
head_get(const struct head *h, const char *name)
{
	for (size_t i = 0; i + 1 < h->fields.n; i += 2)
		if (head_same(h->fields.v[i], name))
			return h->fields.v[i + 1];
	return NULL;
}

bool
head_is(const struct head *h, const char *name, const char *value)
{
	const char *found = head_get(h, name);

	return found != NULL && strcasecmp(found, value) == 0;
}

static void
add_members(const char *list, struct strv *members)
{
	while (*(list += strspn(list, ", \t")) != '\0') {
		size_t len = strcspn(list, ",");

		while (isblank((unsigned char)list[len - 1]))
			len--;
		strv_adopt(members, xstrndup(list, len));
		list += len;
	}
}

void
head_list(const struct head *h, const char *name, struct strv *members)
{
	for (size_t i = 0; i + 1 < h->fields.n; i += 2)
		if (head_same(h->fields.v[i], name))
			add_members(h->fields.v[i + 1], members);
}

bool
head_lists(const struct head *h, const char *name, const char *member)
{
	struct strv members = { 0 };
	bool found = false;

	head_list(h, name, &members);
	STRV_FOREACH(other, &members)
		found = found || head_same(other, member);
	strv_free(&members);
	return found;
}

void
head_add(struct head *h, const char *name, const char *value)
{
	strv_add(&h->fields, name);
	strv_add(&h->fields, value);
}

static void
remove_at(struct head *h, size_t i)
{
	char **v = h->fields.v;

	free(v[i]);
	free(v[i + 1]);
	memmove(&v[i], &v[i + 2], (h->fields.n - i - 1) * sizeof(*v));
	h->fields.n -= 2;
}

void
head_remove(struct head *h, const char *name)
{
	for (size_t i = h->fields.n; i >= 2; i -= 2)
		if (head_same(h->fields.v[i - 2], name))
			remove_at(h, i - 2);
}

void
head_remove_if(struct head *h, bool (*unwanted)(const char *, const char *))
{
	for (size_t i = h->fields.n; i >= 2; i -= 2)
		if (unwanted(h->fields.v[i - 2], h->fields.v[i - 1]))
			remove_at(h, i - 2);
}

void
head_remove_options(struct head *h)
{
	struct strv names = { 0 };

	head_list(h, "Connection", &names);
	for (size_t i = 0; i < names.n && i < OPTIONS_MAX; i++)
		if (!head_same(names.v[i], "Host") &&
		    !head_same(names.v[i], "Upgrade"))
			head_remove(h, names.v[i]);
	strv_free(&names);
}

void
head_add_date(struct head *h)
{
	char text[sizeof("Thu, 01 Jan 1970 00:00:00 GMT")];
	time_t now = time(NULL);
	struct tm tm;

	if (head_get(h, "Date") == NULL && gmtime_r(&now, &tm) != NULL &&
	    strftime(text, sizeof(text), "%a, %d %b %Y %T GMT", &tm) > 0)
		head_add(h, "Date", text);
}

void
head_shorten_target(struct head *h)
{
	const char *url = buf_str(&h->target), *host = head_get(h, "Host");
	size_t len = strlen("http://");
	char *path;

	if (host == NULL || strncasecmp(url, "http://", len) != 0 ||
	    strncasecmp(url + len, host, strlen(host)) != 0)
		return;
	len += strlen(host);
	if (url[len] != '\0' && url[len] != '/' && url[len] != '?')
		return;

	path = xasprintf("%s%s", url[len] != '/' ? "/" : "", url + len);
	buf_free(&h->target);
	buf_adds(&h->target, path);
	free(path);
}

static bool
is_token(const char *s)
{
	size_t len = 0;

	while (isalnum((unsigned char)s[len]) || s[len] == '-' ||
	    (s[len] != '\0' && strchr("!#$%&'*+.^_`|~", s[len]) != NULL))
		len++;
	return len > 0 && s[len] == '\0';
}

static bool
framing_is_plain(const struct head *h)
{
	size_t lengths = head_count(h, "Content-Length");
	size_t codings = head_count(h, "Transfer-Encoding");

	if (lengths + codings > 1)
		return false;

	/*
	 * Adding a script to a longer one would wrap it round to a short one.
	 */
	if (lengths == 1)
		return h->framing == FRAMING_LENGTH && h->length <= INT64_MAX;
	if (codings == 1)
		return h->framing == FRAMING_CHUNKED && h->minor == 1 &&
		    strcasecmp(head_get(h, "Transfer-Encoding"), "chunked") ==
		    0;
	return h->framing == FRAMING_UNSTATED;
}

bool
head_is_plain(const struct head *h)
{
	for (size_t i = 0; i < h->fields.n; i += 2)
		if (!is_token(h->fields.v[i]))
			return false;
	return !h->ragged && h->major == 1 && h->minor <= 1 &&
	    (h->method != NULL || h->status >= 100) && framing_is_plain(h);
}

static bool
is_about_the_hop(const char *name)
{
	static const char *const names[] = { "Connection", "Content-Length",
		"Keep-Alive", "Proxy-Connection", "TE", "Trailer",
		"Transfer-Encoding", "Upgrade" };

	for (size_t i = 0; i < nitems(names); i++)
		if (head_same(name, names[i]))
			return true;
	return false;
}

/* Without printf(3), which would show in the relay's speed. */
static void
write_first_line(const struct head *h, struct buf *out)
{
	if (h->method != NULL) {
		buf_adds(out, h->method);
		buf_adds(out, " ");
		buf_adds(out, buf_str(&h->target));
		buf_adds(out, " HTTP/1.");
		buf_add_number(out, h->minor);
	} else {
		buf_adds(out, "HTTP/1.1 ");
		buf_add_number(out, h->status);
		buf_adds(out, " ");
		buf_adds(out, buf_str(&h->target));
	}
	buf_adds(out, "\r\n");
}

void
head_write(const struct head *h, bool closing, struct buf *out)
{
	buf_reserve(out, USUAL_SIZE);
	write_first_line(h, out);
	for (size_t i = 0; i + 1 < h->fields.n; i += 2) {
		if (is_about_the_hop(h->fields.v[i]))
			continue;
		buf_adds(out, h->fields.v[i]);
		buf_adds(out, ": ");
		buf_adds(out, h->fields.v[i + 1]);
		buf_adds(out, "\r\n");
	}

	if (h->framing == FRAMING_LENGTH) {
		buf_adds(out, "Content-Length: ");
		buf_add_number(out, h->length);
		buf_adds(out, "\r\n");
	} else if (h->framing == FRAMING_CHUNKED)
		buf_adds(out, "Transfer-Encoding: chunked\r\n");
	if (h->upgrade || (h->status == 426 && head_get(h, "Upgrade") != NULL))
		buf_addf(out, "Connection: Upgrade\r\nUpgrade: %s\r\n",
		    head_get(h, "Upgrade"));
	buf_adds(out, closing ? "Connection: close\r\n\r\n" : "\r\n");
}

void
head_free(struct head *h)
{
	buf_free(&h->target);
	strv_free(&h->fields);
	*h = (struct head){ 0 };
}
