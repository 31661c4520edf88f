/* Turning a spare into a worktree. */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/life/spare.h"
#include "toyon-sandboxd/git/sides/handin.h"
#include "toyon-sandboxd/git/sides/hooks.h"
#include "toyon-sandboxd/git/sides/outer.h"
#include "toyon-sandboxd/git/sides/settings.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/project/tree.h"

/* The commit of the base that was last handed in, or NULL. */
static const char *
handed_base(const struct worktree *w)
{
	const char *handed = disk_read(worktree_path(w, "handed"));
	const char *base = xasprintf("%s ", w->base);

	if (!text_starts(handed, base))
		return NULL;
	handed += strlen(base);
	return git_id(xstrndup(handed, strcspn(handed, "\n")));
}

/* Whether making these changes gives just what a fresh checkout would. */
static bool
are_plain(const struct worktree *w, const struct change *changes)
{
	for (const struct change *c = changes; c != NULL; c = c->next)
		if (c->to.mode == ENTRY_GITLINK || c->to.mode == ENTRY_LINK ||
		    changes_configure(c) ||
		    text_is_among(path_name(c->path),
			ARGV(".gitattributes", ".lfsconfig")))
			return false;
	return changes == NULL || w->linked.n == 0;
}

/* Follows the refs that have moved.  Returns whether it could. */
static bool
catch_up(struct worktree *w, const char *from)
{
	const char *to;

	if (!git_contains(&w->shared, git_commit(&w->shared, w->base), from))
		return false;
	disk_remove(worktree_path(w, "spare"));
	handin_refs(w);

	/* Nothing has kept the commits that these name from git gc. */
	disk_remove(xasprintf("%s/logs/refs/remotes", w->private_dir));

	if ((to = handed_base(w)) == NULL ||
	    !are_plain(w, changes_between(&w->shared, from, to)))
		return false;
	if (strcmp(from, to) == 0) {
		disk_write(worktree_path(w, "spare"), w->branch);
		return true;
	}

	if (git_try(&w->bulk, "read-tree", "-m", "-u", from, to, NULL) == NULL)
		return false;
	git_ask(&w->inner, "update-ref", "-m", "toyon: create", w->branch, to,
	    NULL);
	spare_finish(w, to);
	return true;
}

const char *
spare_update(const struct worktree *w, const char *refs)
{
	const char *start = handed_base(w);
	struct worktree spare = *w;
	bool done;

	if (!disk_has(w->folder, "spare") || start == NULL ||
	    !settings_same_checkout(w))
		return NULL;
	if (handin_is_current(w, refs))
		return start;

	spare.spare = true;
	spare.branch = disk_read(worktree_path(w, "spare"));
	spare.inner.sandbox = spare.bulk.sandbox = SANDBOX_CHECKOUT;
	done = catch_up(&spare, start);
	job_stop_sandboxes();
	return done ? handed_base(w) : NULL;
}

/* The index is for the user's own git, whatever kind the main checkout has. */
void
spare_finish(const struct worktree *w, const char *start)
{
	struct git git = w->shared;

	git.index = worktree_path(w, "index");
	git_ask(&git, "-c", "core.splitIndex=false", "-c",
	    "core.sparseCheckout=false", "read-tree", start, NULL);

	/* Writing these waits for the disk, which a claim should not. */
	outer_hooks(w);

	/* The base may have moved before it was handed in. */
	if (text_starts(disk_read(worktree_path(w, "handed")),
		xasprintf("%s %s", w->base, start)))
		disk_write(worktree_path(w, "spare"), w->branch);
}

static void
place_index(const struct worktree *w)
{
	const char *from = worktree_path(w, "index");
	const char *to = xasprintf("%s/index", w->outer.dir);
	struct tree_copy copy = { 0 };

	if (tree_copy(&copy, AT_FDCWD, from, AT_FDCWD, to) == -1)
		job_fail("cannot write %s: %s", to, strerror(errno));
	disk_remove(from);
}

/*
 * All at once, but "last" before the branch, which it shows to be ours after a
 * kill.  The pins are those that handin_refs would have made.
 */
static void
make_refs(const struct worktree *w, const char *start)
{
	struct strv words = { 0 }, pins = { 0 };
	struct buf orders = { 0 };

	strv_split(&words, disk_read(worktree_path(w, "handed")), " \n");
	for (size_t i = 0; i + 1 < words.n; i += 2)
		if (!text_starts(words.v[i], "refs/tags/"))
			strv_add_once(&pins, words.v[i + 1]);

	buf_addf(&orders, "create %s %s\n", worktree_ref(w, "last"), start);
	buf_addf(&orders, "create %s %s\n", w->branch, start);
	buf_addf(&orders, "create %s %s\n", worktree_ref(w, "base"), start);
	STRV_FOREACH(pin, &pins)
		buf_addf(&orders, "create %s/%s %s\n", worktree_ref(w, "keep"),
		    pin, pin);
	git_pipe(&w->shared, &orders, "update-ref", "-m", "toyon: create",
	    "--stdin", NULL);
}

static void
rename_branch(const struct worktree *w, const char *old)
{
	for (const char *const *place = ARGV("", "/logs"); *place != NULL;
	     place++) {
		const char *top = xasprintf("%s%s", w->private_dir, *place);

		if (rename(xasprintf("%s/%s", top, old),
			xasprintf("%s/%s", top, w->branch)) == -1)
			job_fail("cannot name the branch in %s: %s", top,
			    strerror(errno));
	}

	/* To rename over a file, ext4 would start writing to the disk. */
	disk_remove(xasprintf("%s/HEAD", w->private_dir));
	disk_write(xasprintf("%s/HEAD", w->private_dir),
	    xasprintf("ref: %s\n", w->branch));
}

bool
spare_claim(const struct worktree *w, const char *refs)
{
	const char *old = disk_read(worktree_path(w, "spare"));
	const char *start = spare_update(w, refs);

	if (start == NULL)
		return false;

	disk_remove(worktree_path(w, "spare"));
	make_refs(w, start);
	outer_create(w);
	place_index(w);
	settings_refresh(w);
	rename_branch(w, old);
	hooks_hand_in(w);

	/*
	 * Git reads again, each time, any file that is as new as the index.
	 * None has changed since it was checked out.
	 */
	utimensat(AT_FDCWD, xasprintf("%s/index", w->private_dir), NULL,
	    AT_SYMLINK_NOFOLLOW);
	return true;
}

void
spare_discard(struct worktree *w)
{
	static const char *const small[] = { "spare", "handed", "shallow",
		"linked", "hooked", "index", "index.lock", "etc" };

	for (size_t i = 0; i < nitems(small); i++)
		disk_remove(worktree_path(w, small[i]));
	disk_discard(w->files);
	disk_discard(w->private_dir);
	strv_free(&w->linked);
}
