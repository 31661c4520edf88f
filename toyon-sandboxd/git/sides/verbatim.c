/* The very bytes of files that git converts. */

#include <string.h>
#include <strings.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/sides/import.h"
#include "toyon-sandboxd/git/sides/private.h"
#include "toyon-sandboxd/git/sides/snapshot.h"
#include "toyon-sandboxd/git/sides/verbatim.h"

static const char *
ref_of(const struct worktree *w, const char *snapshot)
{
	return worktree_ref(w, xasprintf("verbatim/%s", snapshot));
}

static const char *
setting(const struct worktree *w, const char *type, const char *key)
{
	const char *value = git_try(&w->inner, "config", type, key, NULL);

	return value != NULL ? value : "false";
}

static const char *
autocrlf(const struct worktree *w)
{
	return setting(w, "--type=bool-or-str", "core.autocrlf");
}

bool
verbatim_gains_returns(const struct worktree *w)
{
	return strcmp(autocrlf(w), "true") == 0 ||
	    strcasecmp(setting(w, "--no-type", "core.eol"), "crlf") == 0;
}

/*
 * Only a git directory's own attributes outrank those among the files, so this
 * takes a second directory.  It reads the objects of the user's repository.
 */
static struct git
open_plain(const struct worktree *w)
{
	struct git git = snapshot_scratch_index(w);

	git.dir = worktree_path(w, "etc/verbatim.git");
	private_create(git.dir, w->files, &w->shared, "ref: refs/heads/none",
	    "");
	disk_write(xasprintf("%s/info/attributes", git.dir),
	    "* -text -ident -filter !working-tree-encoding\n");
	return git;
}

static struct buf
changed_files(const struct worktree *w, const char *snapshot)
{
	const char *base = git_commit(&w->shared, worktree_ref(w, "base"));
	struct buf paths = { 0 };

	for (const struct change *c =
		 changes_between(&w->shared, base, snapshot);
	     c != NULL; c = c->next)
		if (c->to.mode == ENTRY_FILE || c->to.mode == ENTRY_PROGRAM)
			buf_add(&paths, c->path, strlen(c->path) + 1);
	return paths;
}

/*
 * Git gives a path, an attribute and its value, in the order asked for.  A
 * filter's files may be huge, and it has its own way to give them back.
 */
static struct buf
pick_converted(const struct worktree *w, const struct buf *paths)
{
	struct buf out = git_pipe(&w->bulk, paths, "check-attr", "-z",
	    "--stdin", "text", "eol", "crlf", "ident", "working-tree-encoding",
	    "filter", NULL);
	bool all = strcmp(autocrlf(w), "false") != 0, converted = all;
	const char *path, *name, *value;
	struct buf picked = { 0 };
	size_t at = 0;

	while ((path = git_field(&out, &at)) != NULL &&
	    (name = git_field(&out, &at)) != NULL &&
	    (value = git_field(&out, &at)) != NULL) {
		bool set = strcmp(value, "unspecified") != 0 &&
		    strcmp(value, "unset") != 0;

		if (strcmp(name, "filter") != 0) {
			converted = converted || set;
			continue;
		}
		if (converted && !set)
			buf_add(&picked, path, strlen(path) + 1);
		converted = all;
	}
	return picked;
}

void
verbatim_keep(const struct worktree *w, const char *snapshot)
{
	struct buf paths = changed_files(w, snapshot);
	struct command add = { .input = &paths,
		.env = ARGV(xasprintf("GIT_OBJECT_DIRECTORY=%s/objects",
		    w->private_dir)) };
	const char *commit;
	struct git git;

	if (paths.len == 0 || (paths = pick_converted(w, &paths)).len == 0)
		return;

	/* A file that cannot be read is no reason to have no checkpoint. */
	git = open_plain(w);
	if (git_run(&git, &add,
		ARGV("update-index", "--add", "--remove", "-z", "--stdin")) !=
	    0)
		return;

	git.dir = NULL;
	commit = history_stand_in(&w->inner,
	    git_id(git_ask(&git, "write-tree", NULL)), snapshot);
	import_commit(&w->bulk, &w->shared, commit, snapshot);
	git_ask(&w->shared, "update-ref", ref_of(w, snapshot), commit, NULL);
}

void
verbatim_put_back(const struct worktree *w, const char *snapshot,
    const struct buf *paths)
{
	const char *commit = git_commit(&w->shared, ref_of(w, snapshot)), *path;
	const struct change *saved;
	struct buf wanted = { 0 };
	struct git git;

	if (*commit == '\0')
		return;

	saved = changes_between(&w->shared, "", commit);
	for (size_t at = 0; (path = git_field(paths, &at)) != NULL;) {
		while (saved != NULL && strcmp(saved->path, path) < 0)
			saved = saved->next;
		if (saved != NULL && strcmp(saved->path, path) == 0)
			buf_add(&wanted, path, strlen(path) + 1);
	}
	if (wanted.len == 0)
		return;

	git = open_plain(w);
	git_ask(&git, "read-tree", commit, NULL);
	git_pipe(&git, &wanted, "checkout-index", "--force", "-z", "--stdin",
	    NULL);
}
