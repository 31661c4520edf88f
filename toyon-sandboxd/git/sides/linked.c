/* What protected links lead to. */

#include <string.h>

#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/linked.h"
#include "toyon-sandboxd/walls/protected.h"
#include "toyon-sandboxd/walls/table.h"

/* Each line of the record is a mark and a path.  A folder precedes its own. */
#define SHUT '-'
#define OPEN '+'

static bool
has_protected_link(const struct change *files)
{
	for (const struct change *c = files; c != NULL; c = c->next)
		if (c->to.mode == ENTRY_LINK && protected_path(c->path))
			return true;
	return false;
}

void
linked_record(struct worktree *w, const struct change *files)
{
	const struct boundary *b;

	if (!has_protected_link(files))
		return;

	b = boundary_new(w->spec, SANDBOX_WORK);
	ROWS_FOREACH(row, b) {
		bool shut = row->access == ACCESS_PROTECTED;
		const char *path;

		if (!path_within(row->path, w->files) ||
		    strcmp(row->path, w->files) == 0)
			continue;
		path = row->path + strlen(w->files) + 1;
		if (protected_path(path) || strcmp(path, ".git") == 0 ||
		    strchr(path, '\n') != NULL)
			continue;
		if (shut || linked_has(w, path))
			strv_addf(&w->linked, "%c%s", shut ? SHUT : OPEN, path);
	}
	disk_write(worktree_path(w, "linked"), strv_join(&w->linked, "\n"));
}

bool
linked_has(const struct worktree *w, const char *path)
{
	bool shut = false;

	STRV_FOREACH(line, &w->linked)
		if (path_within(path, line + 1))
			shut = *line == SHUT;
	return shut;
}

bool
linked_is_target(const struct worktree *w, const char *path)
{
	return strv_has(&w->linked, xasprintf("%c%s", SHUT, path));
}

void
linked_targets(const struct worktree *w, struct strv *paths)
{
	STRV_FOREACH(line, &w->linked)
		if (*line == SHUT)
			strv_add(paths, line + 1);
}

void
linked_add_patterns(const struct worktree *w, struct buf *text)
{
	STRV_FOREACH(line, &w->linked) {
		buf_adds(text, *line == SHUT ? "!/" : "/");
		for (const char *at = line + 1; *at != '\0'; at++)
			buf_addf(text, strchr("\\*?[ ", *at) ? "\\%c" : "%c",
			    *at);
		buf_adds(text, "\n");
	}
}
