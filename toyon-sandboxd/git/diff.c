/* The job that shows what landing a worktree would change. */

#include <unistd.h>

#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/guarded.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/snapshot.h"
#include "toyon-sandboxd/git/sync.h"
#include "toyon-sandboxd/jobs/job.h"

struct range {
	const char *from, *to;
};

/*
 * A history can be made to fork from the base in two places, so that comparing
 * with either hides changes.  Then the merge itself is what is shown.
 */
static struct range
choose_range(const struct worktree *w, const char *work)
{
	const char *base = git_commit(&w->shared, w->base);
	struct strv forks = { 0 };

	history_forks(&w->shared, base, work, &forks);
	if (forks.n == 0)
		return (struct range){ git_empty_tree(&w->shared), work };
	if (forks.n == 1)
		return (struct range){ forks.v[0], work };
	return (
	    struct range){ base, history_merge(&w->shared, base, work).tree };
}

/* From the main checkout, so that the attributes that count are the user's. */
static int
write_patch(const struct worktree *w, const struct range *range)
{
	struct command diff = { .output_fd = disk_scratch(w->folder) };

	git_must(&w->checkout, &diff,
	    ARGV("-c", "core.quotePath=false", "diff-tree", "-r", "--patch",
		"--find-renames", "--no-ext-diff", "--no-textconv",
		"--ignore-submodules=none", "--submodule=short", range->from,
		range->to, "--"));
	lseek(diff.output_fd, 0, SEEK_SET);
	return diff.output_fd;
}

void
job_diff(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	struct strv results = { 0 };
	struct range range;
	const char *work;

	worktree_lock(w);
	worktree_confine(w, w->folder);
	sync_worktree(w);

	work = snapshot_take(w);
	git_ask(&w->shared, "update-ref", worktree_ref(w, "shown"), work, NULL);
	range = choose_range(w, work);

	strv_extend(&results, ARGV(work, range.from));
	guarded_call_out(
	    w, changes_between(&w->shared, range.from, range.to), &results);
	job_done(strv_list(&results), write_patch(w, &range));
}
