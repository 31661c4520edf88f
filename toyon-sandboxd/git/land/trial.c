/* The check before a landing. */

#include <unistd.h>

#include "lib/system/platform.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/land/trial.h"
#include "toyon-sandboxd/git/sides/modules.h"
#include "toyon-sandboxd/git/sides/private.h"
#include "toyon-sandboxd/git/sides/provided.h"
#include "toyon-sandboxd/git/sides/settings.h"
#include "toyon-sandboxd/jobs/job.h"

static void
clear(const struct worktree *trial)
{
	job_stop_sandbox(SANDBOX_TRIAL);
	disk_discard(trial->folder);
}

static void
make_git_dir(const struct worktree *w, const struct worktree *trial)
{
	const char *dir = trial->private_dir;
	struct buf config = { 0 };
	struct buf refs = git_pipe(&w->shared, NULL, "for-each-ref",
	    "--format=%(objectname) %(refname)", w->base, "refs/remotes",
	    "refs/tags", NULL);

	config_add(&config, "include.path",
	    worktree_path(w, "etc/gitconfig.project"));
	private_create(dir, trial->files, &w->shared,
	    xasprintf("ref: %s", w->branch), buf_str(&config));
	settings_copy_attributes(w, dir);
	disk_write(xasprintf("%s/shallow", dir),
	    disk_read(xasprintf("%s/shallow", w->spec->gitdir)));
	disk_write(xasprintf("%s/packed-refs", dir), buf_str(&refs));

	disk_mkdirs(worktree_path(trial, "files"));
	disk_write(worktree_path(trial, "files/.git"),
	    xasprintf("gitdir: %s\n", dir));
}

struct outcome
trial_check(const struct worktree *w, const char *commit, const char *line,
    int lock)
{
	struct worktree trial = *w;
	struct outcome outcome;

	trial.folder = worktree_path(w, "trial");
	trial.private_dir = worktree_path(&trial, "git");
	trial.inner.sandbox = trial.bulk.sandbox = SANDBOX_TRIAL;

	/*
	 * With no mount to put it at the worktree's path, it is used in place.
	 */
	if (!PLATFORM_HAS_NAMESPACES)
		trial.files = trial.inner.folder = trial.bulk.folder =
		    worktree_path(&trial, "files");

	clear(&trial);
	make_git_dir(w, &trial);
	git_ask(&trial.inner, "update-ref", w->branch, commit, NULL);
	git_ask(&trial.bulk, "read-tree", "--reset", "-u", commit, NULL);
	modules_check_out(&trial, commit,
	    changes_between(&w->shared, "", commit));
	provided_lend(w, worktree_path(&trial, "files"));
	close(lock);

	outcome = check_run(w->spec, SANDBOX_TRIAL, line);
	clear(&trial);
	return outcome;
}
