/* Reading and writing git's config. */

#include <fnmatch.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/config.h"

struct setting *
config_read(const struct git *git)
{
	struct buf out = git_pipe(git, NULL, "config", "--list", "--show-scope",
	    "-z", NULL);
	struct setting *first = NULL, **end = &first;
	const char *scope, *pair;
	size_t at = 0;

	while ((scope = git_field(&out, &at)) != NULL &&
	    (pair = git_field(&out, &at)) != NULL) {
		size_t len = strcspn(pair, "\n");

		/* These are our own options. */
		if (strcmp(scope, "command") == 0)
			continue;

		*end = xcalloc(1, sizeof(**end));
		(*end)->scope = scope;
		(*end)->key = xstrndup(pair, len);
		(*end)->value = pair[len] != '\0' ? pair + len + 1 : "true";
		end = &(*end)->next;
	}
	return first;
}

const char *
config_get(const struct setting *settings, const char *key)
{
	const char *value = NULL;

	for (const struct setting *s = settings; s != NULL; s = s->next)
		if (strcmp(s->key, key) == 0)
			value = s->value;
	return value;
}

bool
config_matches(const char *key, const char *const *patterns)
{
	for (; *patterns != NULL; patterns++)
		if (fnmatch(*patterns, key, 0) == 0)
			return true;
	return false;
}

static void
add_quoted(struct buf *text, const char *from, const char *to)
{
	buf_adds(text, "\"");
	for (; from < to; from++) {
		if (strchr("\"\\\n", *from) != NULL)
			buf_adds(text, "\\");
		buf_add(text, *from == '\n' ? "n" : from, 1);
	}
	buf_adds(text, "\"");
}

void
config_add(struct buf *text, const char *key, const char *value)
{
	const char *first = strchr(key, '.'), *last = strrchr(key, '.');

	buf_addf(text, "[%.*s", (int)(first - key), key);
	if (first != last) {
		buf_adds(text, " ");
		add_quoted(text, first + 1, last);
	}
	buf_addf(text, "]\n\t%s = ", last + 1);
	add_quoted(text, value, value + strlen(value));
	buf_adds(text, "\n");
}
