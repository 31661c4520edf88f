/* Moving the user's own branch, wherever it is checked out. */

#include <dirent.h>
#include <string.h>

#include "lib/home.h"
#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/base.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/jobs/job.h"

const char *
base_find_checkout(const struct worktree *w, const char *ref)
{
	const char *wanted = xasprintf("branch %s", ref), *folder = NULL, *line;
	struct buf list;

	/* Git's list has no folder for a checkout whose .git is elsewhere. */
	if (disk_has(w->spec->root, ".git") &&
	    strcmp(git_head(&w->checkout), ref) == 0)
		return w->spec->root;

	list = git_pipe(
	    &w->shared, NULL, "worktree", "list", "--porcelain", "-z", NULL);
	for (size_t at = 0; (line = git_field(&list, &at)) != NULL;)
		if (text_starts(line, "worktree "))
			folder = line + strlen("worktree ");
		else if (strcmp(line, wanted) == 0 && disk_has(folder, ".git"))
			return folder;
	return NULL;
}

static bool
is_rebasing(const char *git_dir, const char *ref)
{
	const char *line = xasprintf("%s\n", ref);
	const char *merge = xasprintf("%s/rebase-merge/head-name", git_dir);
	const char *apply = xasprintf("%s/rebase-apply/head-name", git_dir);

	return strcmp(disk_read(merge), line) == 0 ||
	    strcmp(disk_read(apply), line) == 0;
}

/* Such a branch seems checked out nowhere, and git rebase --abort resets it. */
static void
refuse_during_rebase(const struct worktree *w)
{
	const char *linked = xasprintf("%s/worktrees", w->spec->gitdir);
	bool rebasing = is_rebasing(w->spec->gitdir, w->base);
	DIR *dir = opendir(linked);

	for (struct dirent *e; dir != NULL && (e = readdir(dir)) != NULL;)
		if (is_rebasing(xasprintf("%s/%s", linked, e->d_name), w->base))
			rebasing = true;
	if (dir != NULL)
		closedir(dir);

	if (rebasing)
		job_fail("%s is being rebased; finish or abort that, then land "
			 "again",
		    w->spec->base);
}

/* Onto a branch with no commit, git merge writes over ignored files. */
static void
refuse_files_in_the_way(const struct git *checkout, const char *to)
{
	for (const struct change *c = changes_between(checkout, "", to);
	     c != NULL; c = c->next)
		if (disk_has(checkout->folder, c->path))
			job_fail("landing would overwrite %s in %s; move it "
				 "away, then land again",
			    c->path, checkout->folder);
}

/* Git merge changes the files first, so the ref's lock is tried before it. */
static int
move_checkout(const struct worktree *w, const char *folder, const char *from,
    const char *to, struct command *command)
{
	struct git checkout = { .folder = folder };
	struct buf order = { 0 };
	int code;

	if (path_within(folder, home_path("worktrees")))
		job_fail(
		    "%s is checked out in %s, where an agent works; switch "
		    "that folder back to its own branch",
		    w->spec->base, folder);
	if (*from == '\0')
		refuse_files_in_the_way(&checkout, to);

	buf_addf(&order, "verify %s %s\n", w->base, from);
	command->input = &order;
	code = git_run(&checkout, command, ARGV("update-ref", "--stdin"));
	command->input = NULL;
	if (code != 0)
		return code;

	command->env = ARGV(
	    xasprintf("GIT_REFLOG_ACTION=toyon: land %s", w->spec->branch));
	return git_run(&checkout, command,
	    ARGV("merge", "--quiet", "--ff-only", "--no-squash",
		"--no-autostash", "--no-overwrite-ignore",
		"--no-verify-signatures", to));
}

bool
base_advance(const struct worktree *w, const char *from, const char *to)
{
	const char *folder = base_find_checkout(w, w->base);
	struct command command = { 0 };
	int code;

	refuse_during_rebase(w);
	if (folder != NULL)
		code = move_checkout(w, folder, from, to, &command);
	else
		code = git_run(&w->shared, &command,
		    ARGV("update-ref", "-m",
			xasprintf("toyon: land %s", w->spec->branch), w->base,
			to, from));

	if (code != 0 && strcmp(git_commit(&w->shared, w->base), from) == 0)
		job_fail("nothing landed, because git cannot move %s in %s: %s",
		    w->spec->base, folder != NULL ? folder : w->spec->root,
		    buf_str(&command.err));
	return code == 0;
}
