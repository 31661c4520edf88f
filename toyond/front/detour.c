/* The mark on a request that is for another of the worktree's ports. */

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/front/detour.h"

#define MARK "toyon-port="

static unsigned
port_at(const char *text, size_t len)
{
	char *digits = xstrndup(text, len);
	unsigned port = (unsigned)strtonum(digits, 1, 65535, NULL);

	free(digits);
	return port;
}

struct detour
detour_take(struct buf *target)
{
	const char *whole = buf_str(target), *last = strchr(whole, '?'), *dash;
	struct buf rest = { 0 };
	struct detour found;

	if (last != NULL && strrchr(last, '&') != NULL)
		last = strrchr(last, '&');
	if (last == NULL || !text_starts(last + 1, MARK) ||
	    (dash = strchr(last + 1 + strlen(MARK), '-')) == NULL)
		return (struct detour){ 0 };

	found.to = port_at(last + 1 + strlen(MARK),
	    (size_t)(dash - last) - 1 - strlen(MARK));
	found.from = port_at(dash + 1, strlen(dash + 1));
	if (found.to == 0 || found.from == 0)
		return (struct detour){ 0 };

	buf_add(&rest, whole, (size_t)(last - whole));
	buf_free(target);
	*target = rest;
	return found;
}

static bool
stays_at(const char *origin, const char *url)
{
	if (text_starts(url, origin))
		return strchr("/?#", url[strlen(origin)]) != NULL;
	return !text_starts(url, "//") && url[strcspn(url, ":/?#")] != ':';
}

void
detour_keep(struct detour d, const char *origin, char **location)
{
	size_t len = strcspn(*location, "#");
	char *marked;

	if (d.to == 0 || !stays_at(origin, *location))
		return;
	marked = xasprintf("%.*s%c" MARK "%u-%u%s", (int)len, *location,
	    memchr(*location, '?', len) != NULL ? '&' : '?', d.to, d.from,
	    *location + len);
	free(*location);
	*location = marked;
}
