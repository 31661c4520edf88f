/* Files that an index tells git to overlook. */

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/git/sides/overlooked.h"

/* Each is a list of paths that end in NULs, in git's order. */
struct flags {
	struct buf absent;	     /* with either flag */
	struct buf skipped, assumed; /* and there all the same */
	struct buf exposed;	     /* protected, and not skipped */
};

static bool
is_absent(const struct worktree *w, const char *path)
{
	struct stat st;

	return disk_stat_under(w->files, path, &st) == -1 && errno == ENOENT;
}

/* An entry's tag is S if it is skipped, else H; in lower case if assumed. */
static void
sort_entry(const struct worktree *w, struct flags *f, int tag, const char *path)
{
	size_t size = strlen(path) + 1;

	if (guarded_has(w, path)) {
		if (toupper(tag) == 'H')
			buf_add(&f->exposed, path, size);
	} else if (tag == 'S' || tag == 's' || tag == 'h') {
		bool absent = is_absent(w, path);

		if (absent)
			buf_add(&f->absent, path, size);
		if (!absent && tag != 'h')
			buf_add(&f->skipped, path, size);
		if (!absent && tag != 'S')
			buf_add(&f->assumed, path, size);
	}
}

static struct flags
read_flags(const struct worktree *w, const struct git *git)
{
	struct buf out = git_pipe(git, NULL, WHOLE, "ls-files", "-z", "-v",
	    NULL);
	struct flags f = { 0 };
	const char *entry;

	for (size_t at = 0; (entry = git_field(&out, &at)) != NULL;)
		if (strlen(entry) > 2)
			sort_entry(w, &f, (unsigned char)*entry, entry + 2);
	buf_free(&out);
	return f;
}

static void
mark(const struct git *git, const char *how, const struct buf *paths)
{
	if (paths->len > 0)
		git_pipe(git, paths, WHOLE, "update-index", how, "-z",
		    "--stdin", NULL);
}

void
overlooked_heed(const struct worktree *w, const struct git *git)
{
	struct flags f = read_flags(w, git);

	mark(git, "--no-skip-worktree", &f.skipped);
	mark(git, "--no-assume-unchanged", &f.assumed);
	mark(git, "--skip-worktree", &f.exposed);
}

void
overlooked_copy(const struct worktree *w, const struct git *git)
{
	struct flags f = read_flags(w, &w->bulk);

	mark(git, "--skip-worktree", &f.absent);
}

/* The absent files that the changes remove, or else those that they alter. */
static struct buf
absent_among(const struct worktree *w, const struct change *c, bool removed)
{
	struct buf absent = { 0 }, found = { 0 };
	const char *path;

	if (c != NULL)
		absent = read_flags(w, &w->bulk).absent;
	for (size_t at = 0; (path = git_field(&absent, &at)) != NULL;) {
		while (c != NULL && strcmp(c->path, path) < 0)
			c = c->next;
		if (c != NULL && strcmp(c->path, path) == 0 &&
		    (c->to.mode == ENTRY_ABSENT) == removed)
			buf_add(&found, path, strlen(path) + 1);
	}
	return found;
}

void
overlooked_delete(const struct worktree *w, const struct change *changes)
{
	struct buf paths = absent_among(w, changes, true);

	mark(&w->bulk, "--no-skip-worktree", &paths);
	mark(&w->bulk, "--no-assume-unchanged", &paths);
}

/* An entry that is staged anew loses its flags. */
void
overlooked_stage(const struct worktree *w, const struct change *changes)
{
	struct buf paths = absent_among(w, changes, false);

	changes_stage(&w->inner, changes);
	mark(&w->bulk, "--skip-worktree", &paths);
	guarded_skip(w, changes);
}
