/* The job that removes a worktree. */

#include <string.h>
#include <unistd.h>

#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/archive/shelf.h"
#include "toyon-sandboxd/git/base.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/life/owner.h"
#include "toyon-sandboxd/git/life/remove.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/git/sides/modules.h"
#include "toyon-sandboxd/git/sides/overlooked.h"
#include "toyon-sandboxd/git/sides/snapshot.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/job.h"

static _Noreturn void
refuse(const char *what)
{
	job_fail("the worktree has work that has not landed: %s; land it, or "
		 "remove the worktree with --force",
	    what);
}

/* Whether these revisions reach a commit that the base has never had. */
static bool
has_unlanded(const struct worktree *w, const struct git *git,
    const char *const *revisions)
{
	const char *base = git_commit(&w->shared, w->base);
	const char *start = git_commit(&w->shared, worktree_ref(w, "base"));
	struct command list = { 0 };
	struct strv args = { 0 };

	strv_extend(&args,
	    ARGV("rev-list", "--max-count=1", "--ignore-missing"));
	if (*base != '\0')
		strv_addf(&args, "^%s", base);
	if (*start != '\0')
		strv_addf(&args, "^%s", start);
	strv_extend(&args, revisions);
	strv_add(&args, "--");

	git_must(git, &list, strv_list(&args));
	return list.out.len > 0;
}

/* Unlike an argument, a file of patterns gives way to a .gitignore. */
static bool
has_untracked(const struct worktree *w, const struct git *git)
{
	struct strv args = { 0 }, placeholders = { 0 };
	struct command list = { 0 };

	strv_extend(&args,
	    ARGV("-c",
		xasprintf("core.excludesFile=%s",
		    worktree_path(w, "etc/ignore.outer")),
		"ls-files", "--others", "--exclude-standard", "--directory",
		"--no-empty-directory"));
	strv_split(&placeholders, guarded_ignore_outside(w), "\n");
	STRV_FOREACH(pattern, &placeholders)
		strv_addf(&args, "--exclude=%s", pattern);

	git_must(git, &list, strv_list(&args));
	return list.out.len > 0;
}

/*
 * The agent's index shows what is staged.  A new one shows what that has been
 * told to overlook, such as the user's edits to protected files.
 */
static bool
has_uncommitted(const struct worktree *w)
{
	struct git fresh = snapshot_scratch_index(w);

	if (*git_ask(&w->bulk, "diff", "--cached", "--name-only", NULL) != '\0')
		return true;
	git_ask(&fresh, WHOLE, "read-tree",
	    git_tree(&w->inner, git_commit(&w->inner, "HEAD")), NULL);
	overlooked_copy(w, &fresh);
	return *git_ask(&fresh, WHOLE, "status", "--porcelain",
		   "--untracked-files=no", "--ignore-submodules=none",
		   NULL) != '\0' ||
	    has_untracked(w, &fresh);
}

const char *
remove_find_unlanded(const struct worktree *w)
{
	const char *tip = git_commit(&w->shared, w->branch);

	if (has_uncommitted(w))
		return "uncommitted changes";
	if (has_unlanded(w, &w->inner, ARGV("refs/stash")))
		return "a stash";
	if (has_unlanded(w, &w->inner,
		ARGV("HEAD", "--branches", "--not", "--remotes",
		    *tip != '\0' ? tip : NULL)) ||
	    has_unlanded(w, &w->outer,
		ARGV("HEAD", "--not", "--branches", "--remotes", "--tags")))
		return "commits off its branch";
	return NULL;
}

/* In an archive only the branch can land, so the rest was judged beforehand. */
static void
require_all_landed(struct worktree *w)
{
	struct strv judged = { 0 };
	const char *what;

	if (!shelf_holds(w))
		sync_worktree(w);
	if (has_unlanded(w, &w->shared,
		ARGV(w->branch, worktree_ref(w, "last"))))
		refuse("commits on its branch");

	strv_split(&judged, disk_read(worktree_path(w, "archived")), "\n");
	what = shelf_holds(w) ? strv_list(&judged)[0] : remove_find_unlanded(w);
	if (what != NULL)
		refuse(what);
}

static struct buf
own_refs(const struct worktree *w, const struct git *git)
{
	return git_pipe(git, NULL, "for-each-ref", "--format=delete %(refname)",
	    worktree_ref(w, ""), NULL);
}

static void
release_modules(const struct worktree *w)
{
	struct strv lenders = { 0 };

	modules_lenders(w, &lenders);
	STRV_FOREACH(dir, &lenders) {
		struct git git = { .folder = dir, .dir = dir };
		struct buf orders;

		if (!disk_has(dir, "HEAD"))
			continue;
		orders = own_refs(w, &git);
		git_pipe(&git, &orders, "update-ref", "--stdin", NULL);
	}
}

void
remove_own_refs(const struct worktree *w)
{
	int lock = worktree_lock_project(w);
	struct buf orders = own_refs(w, &w->shared);

	release_modules(w);
	git_pipe(&w->shared, &orders, "update-ref", "--stdin", NULL);
	close(lock);
}

static void
leave_repository(const struct worktree *w)
{
	int lock = worktree_lock_project(w);
	struct buf own = own_refs(w, &w->shared), orders = { 0 };

	/*
	 * With none of our refs beside it, the branch was there before us.  So
	 * that a kill leaves that sign, the branch goes first.
	 */
	bool branch_is_ours = strstr(buf_str(&own), "/last\n") != NULL ||
	    disk_has(w->outer.dir, "HEAD");

	/* Git fails even to delete a name that it had refused to make. */
	bool exists = git_try(&w->shared, "rev-parse", "--verify", "--quiet",
			  w->branch, NULL) != NULL;

	/* Not git worktree remove, which would run git status on the files. */
	disk_remove(xasprintf("%s/gitdir", w->outer.dir));
	if (exists && branch_is_ours &&
	    base_find_checkout(w, w->branch) == NULL)
		buf_addf(&orders, "delete %s\n", w->branch);
	buf_adds(&orders, buf_str(&own));
	git_pipe(&w->shared, &orders, "update-ref", "--stdin", NULL);
	disk_remove(w->outer.dir);
	close(lock);
}

/* What the repository has under a spare's id is another home's worktree. */
static bool
is_in_repository(const struct worktree *w, const struct strv *args)
{
	return !strv_has(args, "spare") && !disk_has(w->folder, "foreign") &&
	    disk_has(w->spec->gitdir, "HEAD") && owner_other(w->spec) == NULL;
}

void
job_remove(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	bool force = strcmp(args->v[0], "force") == 0;

	/* Another job may hold the lock while it waits for a command. */
	if (force)
		job_stop_sandboxes();
	disk_mkdirs(w->folder);
	worktree_lock(w);
	worktree_confine(w, path_parent(w->folder));

	/*
	 * A refusal stops nothing, and what ran may have written until the end.
	 */
	if (!force) {
		require_all_landed(w);
		job_stop_sandboxes();
		require_all_landed(w);
	}
	job_stop_sandboxes();
	if (!force)
		return;

	if (is_in_repository(w, args)) {
		release_modules(w);
		leave_repository(w);
	}
	disk_discard(w->folder);
}
