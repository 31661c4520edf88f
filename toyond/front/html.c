/* The little that the relay knows of HTML. */

#include <string.h>
#include <strings.h>

#include "toyond/front/html.h"

static const struct {
	const char *start, *end;
	bool is_name; /* so that <header> is no <head> */
} preludes[] = {
	{ "\xef\xbb\xbf", "" },
	{ "<!--", "-->" },
	{ "<?", ">" },
	{ "<!doctype", ">" },
	{ "<html", ">", true },
	{ "<head", ">", true },
};

static bool
is_space(char c)
{
	return c != '\0' && strchr(" \t\n\f\r", c) != NULL;
}

/* A > in an attribute's quotes does not end the tag. */
static const char *
find_tag_end(const char *at, const char *end)
{
	for (; at != NULL && at < end; at++) {
		if (*at == '>')
			return at;
		if ((*at == '"' || *at == '\'') && at[-1] == '=' &&
		    (at = memchr(at + 1, *at, (size_t)(end - at - 1))) == NULL)
			break;
	}
	return NULL;
}

/* The length of the prelude at the start: 0 if none, -1 if it is cut short. */
static long
measure(const char *text, size_t len)
{
	for (size_t i = 0; i < nitems(preludes); i++) {
		size_t start = strlen(preludes[i].start),
		       end = strlen(preludes[i].end);
		const char *found;

		if (strncasecmp(text, preludes[i].start,
			len < start ? len : start) != 0)
			continue;
		if (len <= start)
			return -1;

		if (!preludes[i].is_name)
			found = memmem(text + start, len - start,
			    preludes[i].end, end);
		else if (text[start] == '>' || is_space(text[start]))
			found = find_tag_end(text + start, text + len);
		else
			continue;
		return found != NULL ? found + end - text : -1;
	}
	return 0;
}

bool
html_find_place(const char *text, size_t len, size_t *place)
{
	size_t at = *place = 0;
	long prelude;

	for (;;) {
		while (at < len && is_space(text[at]))
			at++;
		if ((prelude = measure(text + at, len - at)) <= 0)
			return prelude == 0;

		*place = at + (size_t)prelude;
		if (strncasecmp(text + at, "<head", strlen("<head")) == 0)
			return true;
		at = *place;
	}
}

void
html_add_text(struct buf *out, const char *text)
{
	for (; *text != '\0'; text++)
		if (strchr("<>&\"'", *text) != NULL)
			buf_addf(out, "&#%d;", *text);
		else
			buf_add(out, text, 1);
}
