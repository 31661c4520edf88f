/* The job that shows what landing a worktree would change. */

#include <unistd.h>

#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/review/range.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/jobs/job.h"

/* From the main checkout, so that the attributes that count are the user's. */
static int
write_patch(const struct worktree *w, const struct range *range)
{
	struct command diff = { .output_fd = disk_scratch(w->folder) };

	git_must(&w->checkout, &diff,
	    ARGV("-c", "core.quotePath=false", "-c",
		"diff.suppressBlankEmpty=false", "diff-tree", "-r", "--patch",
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

	worktree_confine(w, w->folder);
	range = range_choose(w, args);

	strv_extend(&results,
	    ARGV(*range.work != '\0' ? range.work : range.to, range.from));
	guarded_call_out(w, changes_between(&w->shared, range.from, range.to),
	    &results);
	job_done(strv_list(&results), write_patch(w, &range));
}
