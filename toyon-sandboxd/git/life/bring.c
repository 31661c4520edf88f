/* The job that brings work into a new worktree, from a branch or a checkout. */

#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/review/listing.h"
#include "toyon-sandboxd/git/sides/handin.h"
#include "toyon-sandboxd/git/sides/place.h"
#include "toyon-sandboxd/git/sides/snapshot.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/job.h"

static const char *
find_start(const struct worktree *w, const char *name)
{
	const char *commit = git_commit(&w->shared,
	    xasprintf("refs/heads/%s", name));

	if (*commit == '\0')
		commit = git_commit(&w->checkout, name);
	if (*commit == '\0')
		job_fail("%s has no branch %s; git branch --all lists them",
		    w->spec->root, name);
	return commit;
}

/* By its history, as a commit has many names that do not say whose it is. */
static bool
may_be_agents(const struct worktree *w, const char *commit)
{
	return *commit != '\0' &&
	    *git_ask(&w->shared, "rev-list", "-1", commit, "--not",
		"--exclude=toyon/*", "--branches", "--exclude=*/toyon/*",
		"--remotes", "--tags", NULL) != '\0';
}

/* On a copy of the user's index, which stays as it is, like the files. */
static const char *
snapshot_checkout(const struct worktree *w, const char *head)
{
	const char *dir = git_ask(&w->checkout, "rev-parse",
	    "--absolute-git-dir", NULL);
	struct git git = w->checkout;
	struct command copy = { 0 };
	const char *tree;

	if (worktree_midway(dir))
		job_fail("a merge or a rebase is half done in %s; finish it or "
			 "abort it first",
		    w->spec->root);

	git.index = worktree_path(w, "carried");
	copy.argv = ARGV("cp", "-p", xasprintf("%s/index", dir), git.index);
	if (disk_has(dir, "index") && command_run(&copy) != 0)
		job_fail("cannot copy the index: %s", buf_str(&copy.err));

	snapshot_add_checkout(&git);
	tree = git_id(git_ask(&git, "write-tree", NULL));
	disk_remove(git.index);
	return history_stand_in(&w->shared, tree, head);
}

void
job_bring(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	const char *branch = args->v[0], *was, *head, *files;
	struct strv results = { 0 }, notes;

	worktree_lock(w);
	worktree_confine(w, w->folder);

	if (*branch != '\0')
		files = head = find_start(w, branch);
	else
		files = snapshot_checkout(w,
		    head = git_commit(&w->checkout, "HEAD"));
	handin_keep(w, ARGV(files));

	was = git_commit(&w->inner, "HEAD");
	place_files(w, snapshot_take_most(w), files);
	notes = w->notes;
	w->notes = (struct strv){ 0 };
	if (*head != '\0' && strcmp(was, head) != 0)
		place_head(w, was, head);
	sync_worktree(w);

	listing_measure(w, snapshot_take_most(w), &results);
	strv_add(&results, may_be_agents(w, head) ? "agent's" : "");
	strv_extend(&results, strv_list(&notes));
	job_done(strv_list(&results), -1);
}
