/* All of a worktree's work, committed or not, as one commit outside. */

#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/git/sides/import.h"
#include "toyon-sandboxd/git/sides/inflow.h"
#include "toyon-sandboxd/git/sides/overlooked.h"
#include "toyon-sandboxd/git/sides/snapshot.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/protected.h"

#define ADD_TRIES 5

static void
run(const struct worktree *w, const char *const *argv)
{
	struct command command = { .argv = argv };

	if (git_run_program(&w->inner, &command) != 0)
		job_fail("cannot copy the worktree's index: %s",
		    buf_str(&command.err));
}

static const char *
scratch_path(const struct worktree *w)
{
	return xasprintf("%s/toyon-index", w->private_dir);
}

struct git
snapshot_scratch_index(const struct worktree *w)
{
	struct git git = w->bulk;

	git.index = scratch_path(w);
	run(w, ARGV("rm", "-f", git.index, xasprintf("%s.lock", git.index)));
	return git;
}

/*
 * Git gives up when a file goes while it works, as a dev server's scratch files
 * do.  A lasting fault is one that it names twice in a row.
 */
static void
add_until_still(const struct git *git, const char *const *args)
{
	const char *fault = NULL;

	for (int i = 0; i < ADD_TRIES; i++) {
		struct command add = { 0 };

		/* 1 is for what --ignore-errors has left out. */
		if (git_run(git, &add, args) <= 1)
			return;
		if (fault != NULL && strcmp(fault, buf_str(&add.err)) == 0)
			break;
		fault = buf_str(&add.err);
	}
	job_fail("git cannot add the worktree's files: %s", fault);
}

static void
add_all(const struct git *git, const char *const *command,
    const char *const *exclusions)
{
	const char *no_keeps = ":(exclude)*/" PROTECTED_KEEP;
	struct strv args = { 0 };

	/* With either off, an edit may look like no change. */
	strv_extend(&args,
	    ARGV("-c", "core.trustCtime=true", "-c", "core.checkStat=default"));
	strv_extend(&args, command);
	strv_extend(&args, ARGV("--all", "--sparse", "--", no_keeps));
	strv_extend(&args, exclusions);
	add_until_still(git, strv_list(&args));
}

/* The sparse patterns and the flags are the agent's, and hide no work. */
static void
add_work(const struct worktree *w, const struct git *git,
    const char *const *command)
{
	struct strv exclusions = { 0 };

	overlooked_heed(w, git);
	guarded_exclude(w, &exclusions);
	add_all(git, command, strv_list(&exclusions));
}

void
snapshot_add_work(const struct worktree *w)
{
	add_work(w, &w->bulk, ARGV(WHOLE, "add", "--no-ignore-errors"));
}

void
snapshot_add_checkout(const struct git *git)
{
	add_all(git, ARGV("add", "--no-ignore-errors"), NULL);
}

/*
 * Git puts what it takes for big files straight into a pack, from where they
 * leave the sandbox without being compressed again.  But that way it compresses
 * even those that it has already, and each time makes another pack.
 */
static const char *
choose_big_files(const struct worktree *w)
{
	return inflow_wants_pack(w, scratch_path(w)) ?
	    "core.bigFileThreshold=1" :
	    "core.bigFileThreshold=512m";
}

static const char *
take(const struct worktree *w, const char *on_errors)
{
	const char *big_files = choose_big_files(w);
	struct git git = snapshot_scratch_index(w);
	const char *commit = git_commit(&w->inner, "HEAD"), *tree;

	/* A copy knows which files need no reading, if it keeps its time. */
	if (disk_has(w->private_dir, "index"))
		run(w,
		    ARGV("cp", "-p", xasprintf("%s/index", w->private_dir),
			git.index));

	/*
	 * What the user would refuse to commit must still be shown and saved.
	 */
	add_work(w, &git,
	    ARGV(WHOLE, "-c", "core.safecrlf=false", "-c", big_files, "-c",
		"pack.compression=1", "add", on_errors));
	tree = git_id(git_ask(&git, "write-tree", NULL));

	if (*commit == '\0' || strcmp(tree, git_tree(&w->inner, commit)) != 0)
		commit = history_stand_in(&w->inner, tree, commit);

	/* What a ref holds has come whole already. */
	if (strcmp(commit,
		git_commit(&w->shared, worktree_ref(w, "measured"))) != 0)
		import_commit(&w->bulk, &w->shared, commit,
		    git_commit(&w->shared, worktree_ref(w, "last")));
	return commit;
}

const char *
snapshot_take(const struct worktree *w)
{
	return take(w, "--no-ignore-errors");
}

const char *
snapshot_take_most(const struct worktree *w)
{
	return take(w, "--ignore-errors");
}

const char *
snapshot_keep(const struct worktree *w, const char *ref)
{
	const char *work = snapshot_take_most(w);
	const char *newest = worktree_ref(w, "measured");
	struct buf orders = { 0 };

	buf_addf(&orders, "update %s %s\n", ref, work);
	if (strcmp(ref, newest) != 0)
		buf_addf(&orders, "update %s %s\n", newest, work);
	git_pipe(&w->shared, &orders, "update-ref", "--stdin", NULL);
	return work;
}
