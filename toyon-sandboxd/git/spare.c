/* Turning a spare into a worktree. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/handin.h"
#include "toyon-sandboxd/git/hooks.h"
#include "toyon-sandboxd/git/outer.h"
#include "toyon-sandboxd/git/settings.h"
#include "toyon-sandboxd/git/spare.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/project/tree.h"

const char *
spare_commit(const struct worktree *w)
{
	const char *handed = disk_read(worktree_path(w, "handed"));
	const char *base = xasprintf("%s ", w->base);

	if (!disk_has(w->folder, "spare") || !text_starts(handed, base) ||
	    !handin_is_current(w) || !settings_same_checkout(w))
		return NULL;
	handed += strlen(base);
	return git_id(xstrndup(handed, strcspn(handed, "\n")));
}

/* The index is for the user's own git, whatever kind the main checkout has. */
void
spare_finish(const struct worktree *w, const char *start)
{
	struct git git = w->shared;

	git.index = worktree_path(w, "index");
	git_ask(&git, "-c", "core.splitIndex=false", "-c",
	    "core.sparseCheckout=false", "read-tree", start, NULL);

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
spare_claim(const struct worktree *w)
{
	const char *old = disk_read(worktree_path(w, "spare"));
	const char *start = spare_commit(w);

	if (start == NULL)
		return false;

	disk_remove(worktree_path(w, "spare"));
	make_refs(w, start);
	outer_create(w);
	place_index(w);
	settings_refresh(w);
	rename_branch(w, old);
	hooks_hand_in(w);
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
