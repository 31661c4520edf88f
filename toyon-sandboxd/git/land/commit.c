/* Committing a worktree's files for the user. */

#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/land/commit.h"
#include "toyon-sandboxd/git/sides/hooks.h"
#include "toyon-sandboxd/git/sides/snapshot.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/job.h"

static void
require_branch(const struct worktree *w)
{
	if (strcmp(git_head(&w->inner), w->branch) != 0)
		job_fail("the worktree is not on its branch; to keep what it "
			 "is on, run git checkout -B %s in its sandbox",
		    w->spec->branch);
	if (strcmp(git_head(&w->outer), w->branch) != 0)
		job_fail("%s was switched to another branch; switch it back to "
			 "%s, then try again",
		    w->files, w->spec->branch);
}

void
commit_conflicts(const struct worktree *w, struct strv *paths)
{
	struct buf out = git_pipe(&w->inner, NULL, "ls-files", "-z",
	    "--unmerged", NULL);
	const char *entry, *tab;

	for (size_t at = 0; (entry = git_field(&out, &at)) != NULL;)
		if ((tab = strchr(entry, '\t')) != NULL &&
		    (paths->n == 0 ||
			strcmp(paths->v[paths->n - 1], tab + 1) != 0))
			strv_add(paths, tab + 1);
}

void
commit_require_rest(const struct worktree *w)
{
	struct strv conflicts = { 0 };

	if (disk_has(w->private_dir, "MERGE_HEAD"))
		job_fail("a merge is under way in the worktree; resolve its "
			 "conflicts and commit, or toyonctl sync --fix %s "
			 "hands them to the agent",
		    w->spec->id);
	if (worktree_midway(w->private_dir) || worktree_midway(w->outer.dir))
		job_fail("a merge or a rebase is under way in the worktree; "
			 "finish or abort it, then try again");
	require_branch(w);
	commit_conflicts(w, &conflicts);
	if (conflicts.n > 0)
		job_fail("the worktree has unresolved conflicts; resolve them "
			 "and git add the files, then try again");
}

/* No commit at the top could hold such changes. */
static void
refuse_dirty_modules(const struct worktree *w)
{
	struct buf out = git_pipe(&w->bulk, NULL, "diff-files", "-z",
	    "--ignore-submodules=untracked", NULL);
	const char *head, *path;
	size_t at = 0;

	while ((head = git_field(&out, &at)) != NULL &&
	    (path = git_field(&out, &at)) != NULL)
		if (text_starts(head, ":160000 "))
			job_fail("there are uncommitted changes in the "
				 "submodule "
				 "%s; commit them there, then try again",
			    path);
}

bool
commit_all(const struct worktree *w, const char *message, bool hooks)
{
	const char *folder = hooks ? hooks_folder(w) : NULL;
	struct buf text = { 0 };
	struct command commit = { .input = &text,
		.env = strv_list(&w->spec->env) };
	struct git git = w->bulk;
	struct strv args = { 0 };

	snapshot_add_work(w);
	refuse_dirty_modules(w);
	if (!disk_has(w->private_dir, "MERGE_HEAD") &&
	    git_try(&git, "diff", "--cached", "--quiet", "--no-ext-diff",
		"--no-textconv", "--ignore-submodules=none", NULL) != NULL)
		return false;

	buf_adds(&text, message);
	git.hooks = hooks;
	if (folder != NULL)
		strv_extend(&args,
		    ARGV("-c", xasprintf("core.hooksPath=%s", folder)));
	strv_extend(&args,
	    ARGV("commit", "--quiet", "--no-gpg-sign", "--cleanup=whitespace",
		"--file=-"));
	if (git_run(&git, &commit, strv_list(&args)) != 0)
		job_fail("git commit or one of its hooks refused: %s%.2000s",
		    buf_str(&commit.err), buf_str(&commit.out));
	return true;
}

const char *
commit_bring_out(struct worktree *w)
{
	const char *work = git_commit(&w->inner, w->branch);

	sync_worktree(w);
	if (strcmp(git_commit(&w->shared, w->branch), work) != 0)
		job_fail("the work has changed meanwhile; look at the diff "
			 "again");
	return work;
}

/* A conflict counts as resolved once its markers are gone. */
static void
require_resolved(const struct worktree *w)
{
	struct strv paths = { 0 };

	require_branch(w);
	commit_conflicts(w, &paths);
	STRV_FOREACH(path, &paths)
		if (git_try(&w->inner, "--literal-pathspecs", "grep", "-qE",
			"^(<{7}|>{7}) ", "--", path, NULL) != NULL)
			job_fail("%s still has a conflict in it; resolve that, "
				 "or run toyonctl sync --fix %s",
			    path, w->spec->id);
}

void
job_commit(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	bool made;

	worktree_lock(w);
	worktree_confine(w, w->folder);
	sync_worktree(w);
	if (disk_has(w->private_dir, "MERGE_HEAD"))
		require_resolved(w);
	else
		commit_require_rest(w);

	made = commit_all(w, args->v[0], true);
	job_done(ARGV(commit_bring_out(w), made ? "made" : ""), -1);
}
