/* The job that puts a worktree's work on the base. */

#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/base.h"
#include "toyon-sandboxd/git/guarded.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/lfs.h"
#include "toyon-sandboxd/git/modules.h"
#include "toyon-sandboxd/git/snapshot.h"
#include "toyon-sandboxd/git/sync.h"
#include "toyon-sandboxd/jobs/job.h"

/* Other landings wait their turn, but the user's own commits do not. */
#define ATTEMPTS_MAX 3

static void
require_rest(const struct worktree *w)
{
	if (worktree_midway(w->private_dir) || worktree_midway(w->outer.dir))
		job_fail("a merge or a rebase is under way in the worktree; "
			 "finish or abort it, then land again");
	if (strcmp(git_head(&w->inner), w->branch) != 0)
		job_fail(
		    "the worktree is not on its branch; to land what it is "
		    "on, run git checkout -B %s in its sandbox",
		    w->spec->branch);
	if (strcmp(git_head(&w->outer), w->branch) != 0)
		job_fail("%s was switched to another branch; switch it back to "
			 "%s, then land again",
		    w->files, w->spec->branch);
	if (*git_ask(&w->inner, "ls-files", "--unmerged", NULL) != '\0')
		job_fail("the worktree has unresolved conflicts; resolve them "
			 "and git add the files, then land again");
}

/*
 * Whether work would do to the base what was shown.  The same tree on a later
 * fork would not: it undoes all that the base gained in between.
 */
static bool
is_as_shown(const struct worktree *w, const char *shown, const char *work)
{
	const struct git *git = &w->shared;
	const char *base = git_commit(git, w->base);
	struct strv then = { 0 }, now = { 0 };

	history_forks(git, base, shown, &then);
	history_forks(git, base, work, &now);
	return strv_equal(&then, &now) &&
	    strcmp(git_tree(git, shown), git_tree(git, work)) == 0;
}

static const char *
find_shown(const struct worktree *w, const char *name)
{
	const char *shown = git_commit(&w->shared, name);

	if (*shown == '\0')
		job_fail("%s is no commit that was shown; look at the diff "
			 "again",
		    name);
	if (!is_as_shown(w, shown, snapshot_take(w)))
		job_fail("the work has changed since %.12s was shown; look at "
			 "the diff again",
		    shown);
	return shown;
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
			job_fail(
			    "there are uncommitted changes in the submodule "
			    "%s; commit them there, then land again",
			    path);
}

static void
commit_the_rest(const struct worktree *w, const char *message)
{
	struct buf text = { 0 };
	struct command commit = { .input = &text };
	struct git with_hooks = w->bulk;

	snapshot_add_all(&w->bulk);
	refuse_dirty_modules(w);
	if (git_try(&w->bulk, "diff", "--cached", "--quiet", "--no-ext-diff",
		"--no-textconv", "--ignore-submodules=none", NULL) != NULL)
		return;

	buf_adds(&text, message);
	with_hooks.hooks = true;
	if (git_run(&with_hooks, &commit,
		ARGV("commit", "--quiet", "--no-gpg-sign",
		    "--cleanup=whitespace", "--file=-")) != 0)
		job_fail("nothing landed, because git commit or one of its "
			 "hooks refused: %s%.2000s",
		    buf_str(&commit.err), buf_str(&commit.out));
}

/* The branch outside, once it has all that the sandbox committed. */
static const char *
bring_out(struct worktree *w)
{
	const char *work = git_commit(&w->inner, w->branch), *tip;

	sync_worktree(w);
	tip = git_commit(&w->shared, w->branch);
	if (strcmp(tip, work) != 0)
		job_fail("the work has changed while it was landing; look at "
			 "the diff again");
	return tip;
}

static bool
wants_signature(const struct worktree *w)
{
	const char *value = git_try(
	    &w->checkout, "config", "--bool", "commit.gpgSign", NULL);

	return value != NULL && strcmp(value, "true") == 0;
}

static const char *
merged_tree(const struct worktree *w, const char *base, const char *work)
{
	struct merge merge = history_merge(&w->checkout, base, work);

	if (!merge.clean)
		job_fail(
		    "nothing landed: the work conflicts with %s in %.1000s; "
		    "run git merge %s in the worktree's sandbox, resolve "
		    "that, then land again",
		    w->spec->base, strv_join(&merge.conflicts, ", "),
		    w->spec->base);
	return merge.tree;
}

/* The base's next commit.  No key is in the sandbox, so a merge is signed. */
static const char *
make_head(const struct worktree *w, const char *base, const char *work)
{
	bool forward = git_contains(&w->shared, work, base);
	bool sign = wants_signature(w);
	struct command commit = { 0 };
	struct strv args = { 0 };

	if (forward && !sign)
		return work;

	strv_extend(&args,
	    ARGV("commit-tree", sign ? "--gpg-sign" : "--no-gpg-sign", "-m",
		xasprintf("Merge branch '%s'", w->spec->branch)));
	if (*base != '\0')
		strv_extend(&args, ARGV("-p", base));
	strv_extend(&args,
	    ARGV("-p", work,
		forward ? git_tree(&w->shared, work) :
			  merged_tree(w, base, work)));

	git_must(&w->checkout, &commit, strv_list(&args));
	buf_trim(&commit.out);
	return git_id(buf_str(&commit.out));
}

/* Returns false if the base moved meanwhile. */
static bool
try_landing(const struct worktree *w, const char *shown, const char *work,
    struct strv *results)
{
	const char *base = git_commit(&w->shared, w->base), *head;
	const struct change *changes;

	if (*base == '\0' && base_find_checkout(w, w->base) == NULL)
		job_fail("%s no longer has the branch %s; make it again",
		    w->spec->root, w->spec->base);
	if (git_contains(&w->shared, base, work))
		job_fail("nothing to land: %s has all of this worktree's work",
		    w->spec->base);
	if (*shown != '\0' && !is_as_shown(w, shown, work))
		job_fail("the work has changed since %.12s was shown, perhaps "
			 "by a commit hook; look at the diff again",
		    shown);

	head = make_head(w, base, work);
	changes = changes_between(&w->shared, base, head);
	lfs_require(&w->bulk, w->private_dir, &w->shared, work, base);
	modules_import(w, changes);
	if (!base_advance(w, base, head))
		return false;

	strv_extend(results, ARGV(work, head));
	guarded_call_out(w, changes, results);
	return true;
}

/* Unconfined: the checkout may be anywhere, and so may what signing needs. */
void
job_land(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	struct strv results = { 0 };
	const char *shown = "", *work;

	worktree_lock(w);
	sync_worktree(w);
	require_rest(w);
	if (args->n > 1 && *args->v[1] != '\0')
		shown = find_shown(w, args->v[1]);

	commit_the_rest(w, args->v[0]);
	work = bring_out(w);

	worktree_lock_project(w);
	for (int i = 0; i < ATTEMPTS_MAX; i++)
		if (try_landing(w, shown, work, &results))
			job_done(strv_list(&results), -1);
	job_fail(
	    "nothing landed, because %s keeps moving; land again", spec->base);
}
