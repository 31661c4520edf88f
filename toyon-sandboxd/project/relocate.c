/* Mending the paths in copied packages. */

#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/text.h"
#include "toyon-sandboxd/project/relocate.h"

#define PNPM_RECORD ".modules.yaml"

/* What may stand on each side of a whole path. */
#define BEFORE " \t\n\"'=:!(/"
#define AFTER " \t\r\n\"':)/"

bool
relocate_concerns(const char *parent, const char *name)
{
	return strcmp(parent, "bin") == 0 || strcmp(parent, ".bin") == 0 ||
	    strcmp(name, "pyvenv.cfg") == 0 ||
	    strcmp(name, "direct_url.json") == 0 ||
	    strcmp(name, PNPM_RECORD) == 0 || text_ends(name, ".pth") ||
	    text_ends(name, ".egg-link") || text_starts(name, "__editable__") ||
	    text_starts(name, "_editable_impl_") ||
	    text_starts(name, ".pnpm-workspace-state");
}

/* The length of the main checkout's path, if that is what text starts with. */
static size_t
root_at(const struct relocation *r, const char *text)
{
	STRV_FOREACH(root, &r->from)
		if (text_starts(text, root) &&
		    strchr(AFTER, text[strlen(root)]) != NULL)
			return strlen(root);
	return 0;
}

/* pnpm refuses to install over packages that came from another store. */
static char *
move_store(const struct relocation *r, char *text)
{
	const char *key = strstr(text, "storeDir"), *start, *version;
	struct buf out = { 0 };

	if (key == NULL)
		return text;
	start = key + strcspn(key, "/\n");
	if ((version = memrchr(start, '/', strcspn(start, "\n"))) == NULL)
		return text;

	buf_addf(&out, "%.*s%s%s", (int)(start - text), text, r->store,
	    version);
	free(text);
	return buf_take(&out);
}

char *
relocate_text(const struct relocation *r, const char *name, const char *text)
{
	const char *done = text;
	struct buf out = { 0 };
	size_t len;

	for (const char *at = text; (at = strchr(at, '/')) != NULL; at += len) {
		len = at == text || strchr(BEFORE, at[-1]) != NULL ?
		    root_at(r, at) :
		    0;
		if (len == 0) {
			len = 1;
			continue;
		}
		buf_add(&out, done, (size_t)(at - done));
		buf_adds(&out, r->to);
		done = at + len;
	}
	buf_adds(&out, done);

	if (strcmp(name, PNPM_RECORD) == 0)
		return move_store(r, buf_take(&out));
	return buf_take(&out);
}
