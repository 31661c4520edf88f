/* The job that merges the base into a worktree. */

#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/land/commit.h"
#include "toyon-sandboxd/git/room.h"
#include "toyon-sandboxd/git/sides/modules.h"
#include "toyon-sandboxd/git/sides/overlooked.h"
#include "toyon-sandboxd/git/sides/place.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/job.h"

static void
stop_at_conflicts(const struct worktree *w, const char *base)
{
	struct strv results = { 0 };

	strv_extend(&results, ARGV("conflict", base, ""));
	commit_conflicts(w, &results);
	if (results.n == 3)
		return;
	xstrset(&results.v[2],
	    history_new_packages(&w->shared, git_commit(&w->shared, w->branch),
		base));
	job_done(strv_list(&results), -1);
}

static void
require_clear_way(const struct worktree *w, const char *tip, const char *base)
{
	const char *merged = *tip != '\0' ?
	    history_merge(&w->shared, tip, base).tree :
	    base;
	const char *path = place_find_ignored(w, tip, merged);

	room_require(w, w->files, tip, merged);
	if (path != NULL)
		job_fail("%s would overwrite the ignored file %s; move it "
			 "away, then sync again",
		    w->spec->base, path);
}

/* Git labels a conflict with what it was given, and a tag may have the name. */
static const char *
name_of(const struct worktree *w, const char *base)
{
	const char *name = w->spec->base;

	return strcmp(git_commit(&w->inner, name), base) == 0 ? name : base;
}

/* Returns NULL once it has merged, or else what git said. */
static const char *
merge(const struct worktree *w, const char *base)
{
	struct command command = { 0 };

	if (git_run(&w->bulk, &command,
		ARGV("merge", "--quiet", "--ff", "--no-edit", "--no-squash",
		    "--commit", "--no-autostash", "--no-gpg-sign",
		    "--allow-unrelated-histories", "-m",
		    xasprintf("Merge branch '%s' into %s", w->spec->base,
			w->spec->branch),
		    "--end-of-options", name_of(w, base))) == 0)
		return NULL;
	if (disk_has(w->private_dir, "MERGE_HEAD"))
		modules_follow(w, git_commit(&w->shared, w->branch), base);
	stop_at_conflicts(w, base);
	return buf_str(&command.err);
}

void
job_catch_up(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	const char *base, *tip, *why;

	worktree_lock(w);
	worktree_confine(w, w->folder);
	sync_worktree(w);
	base = git_commit(&w->shared, w->base);
	stop_at_conflicts(w, base);
	commit_require_rest(w);

	tip = commit_bring_out(w);
	if (git_contains(&w->shared, tip, base))
		job_done(ARGV("current", base, ""), -1);
	require_clear_way(w, tip, base);

	/*
	 * Git would merge past an edit that it overlooks, and leave it stale.
	 */
	overlooked_heed(w, &w->bulk);

	/* Work is committed only if it, or the index, is in the way. */
	if ((why = merge(w, base)) != NULL &&
	    !worktree_midway(w->private_dir)) {
		commit_all(w, args->v[0], false);
		why = merge(w, base);
	}
	if (why != NULL)
		job_fail("git cannot merge %s: %s", spec->base, why);

	modules_follow(w, tip, commit_bring_out(w));
	job_done(ARGV("merged", base,
		     history_new_packages(&w->shared, tip, base)),
	    -1);
}
