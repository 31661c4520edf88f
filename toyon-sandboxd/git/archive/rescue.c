/*
 * The job that gives a branch of the user's repository to all work that only a
 * worktree holds.  It follows pack, and can be repeated.
 */

#include <string.h>

#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/sides/import.h"
#include "toyon-sandboxd/git/sides/lfs.h"
#include "toyon-sandboxd/git/sides/modules.h"
#include "toyon-sandboxd/git/worktree.h"
#include "toyon-sandboxd/jobs/job.h"

#define BRANCHES_MAX 200

static struct strv made;

static void
keep(const struct worktree *w, const char *commit, const char *what)
{
	const char *name = xasprintf("%s-%s", w->branch, what);

	if (*git_ask(&w->shared, "for-each-ref", "--count=1", "--contains",
		commit, "refs/heads", "refs/remotes", NULL) != '\0')
		return;
	if (made.n == BRANCHES_MAX)
		job_fail("it has over %d stashes and branches; run this again "
			 "to keep the rest",
		    BRANCHES_MAX);

	for (int n = 2; *git_commit(&w->shared, name) != '\0'; n++)
		name = xasprintf("%s-%s-%d", w->branch, what, n);
	git_ask(&w->shared, "update-ref", name, commit, "", NULL);
	strv_add(&made, name + strlen("refs/heads/"));
}

static void
keep_inner(const struct worktree *w, const char *commit, const char *what)
{
	const char *known = git_commit(&w->shared, worktree_ref(w, "last"));
	const char *base = git_commit(&w->shared, worktree_ref(w, "base"));

	import_commit(&w->bulk, &w->shared, commit, known);
	lfs_import(&w->bulk, w->private_dir, &w->shared, commit, known);
	modules_import(w, changes_between(&w->shared, base, commit));
	keep(w, commit, what);
}

/* A file may have been staged, and then changed again. */
static void
keep_staged(const struct worktree *w, const char *work)
{
	const char *files = git_tree(&w->shared, work);
	const char *head = git_commit(&w->inner, "HEAD");
	const char *tip = git_commit(&w->shared, w->branch);
	const char *tree = git_try(&w->bulk, "write-tree", NULL);

	/* An index with conflicts has no tree; both sides are commits. */
	if (tree != NULL && strcmp(git_id(tree), files) != 0 &&
	    strcmp(tree, git_tree(&w->inner, head)) != 0)
		keep_inner(w, history_stand_in(&w->inner, tree, head),
		    "staged");

	tree = git_tree(&w->shared,
	    git_commit(&w->shared, worktree_ref(w, "staged")));
	if (strcmp(tree, files) != 0 &&
	    strcmp(tree, git_tree(&w->shared, tip)) != 0)
		keep(w, history_stand_in(&w->shared, tree, tip), "staged");
}

static void
keep_stashes(const struct worktree *w)
{
	struct strv commits = { 0 };

	if (*git_commit(&w->inner, "refs/stash") == '\0')
		return;
	strv_split(&commits,
	    git_ask(&w->inner, "rev-list", "--walk-reflogs", "refs/stash", "--",
		NULL),
	    "\n");
	STRV_FOREACH(commit, &commits)
		keep_inner(w, git_id(commit), "stash");
}

/* Most are the user's own, handed in. */
static void
keep_branches(const struct worktree *w)
{
	const char *theirs = git_ask(&w->shared, "for-each-ref",
	    "--format=%(objectname)", "refs/heads", "refs/remotes", NULL);
	struct strv lines = { 0 };

	strv_split(&lines,
	    git_ask(&w->inner, "for-each-ref",
		"--format=%(objectname) %(refname)", "refs/heads", NULL),
	    "\n");
	STRV_FOREACH(line, &lines) {
		const char *commit = git_id(xstrndup(line, strcspn(line, " ")));
		const char *name = path_name(line);

		if (strstr(theirs, commit) == NULL)
			keep_inner(w, commit,
			    text_is_id(name) ? name : "branch");
	}
}

void
job_rescue(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	const char *work;

	worktree_lock(w);
	worktree_confine(w, w->folder);

	if (*git_commit(&w->shared, w->branch) != '\0')
		strv_add(&made, spec->branch);
	work = git_id(git_commit(&w->shared, worktree_ref(w, "archive")));
	keep_branches(w);

	/* In a project with no commit yet, even no files at all make one. */
	if (made.n > 0 ||
	    strcmp(git_tree(&w->shared, work), git_empty_tree(&w->shared)) != 0)
		keep_inner(w, work, "uncommitted");
	keep_staged(w, work);
	keep_stashes(w);
	job_done(strv_list(&made), -1);
}
