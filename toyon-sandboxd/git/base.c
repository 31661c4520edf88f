/* Moving the user's own branch, wherever it is checked out. */

#include <sys/stat.h>

#include <dirent.h>
#include <string.h>
#include <unistd.h>

#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/base.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"

/* An empty variable.  Unlike -c, --config-env takes a key with "=" in it. */
#define NOTHING "TOYON_NOTHING"

const char *
base_find_checkout(const struct worktree *w, const char *ref)
{
	const char *wanted = xasprintf("branch %s", ref), *folder = NULL, *line;
	struct buf list;

	/* Git's list has no folder for a checkout whose .git is elsewhere. */
	if (disk_has(w->spec->root, ".git") &&
	    strcmp(git_head(&w->checkout), ref) == 0)
		return w->spec->root;

	list = git_pipe(&w->shared, NULL, "worktree", "list", "--porcelain",
	    "-z", NULL);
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

/* Git writes over ignored files, unless it is git merge and has a commit. */
static const char *
find_in_the_way(const struct git *checkout, const char *from, const char *to)
{
	for (const struct change *c = changes_between(checkout, from, to);
	     c != NULL; c = c->next) {
		mode_t type = look_type(xasprintf("%s/%s", checkout->folder,
		    c->path));

		if (c->from.mode == ENTRY_ABSENT && type != 0 &&
		    (type != S_IFDIR || *from == '\0') &&
		    *git_ask(checkout, "--literal-pathspecs", "ls-files", "--",
			c->path, NULL) == '\0')
			return xasprintf("it would overwrite %s in %s; move "
					 "that away, then land again",
			    c->path, checkout->folder);
	}
	return NULL;
}

/* NULL if git succeeds. */
static const char *
attempt(const struct worktree *w, const struct git *git, const char *input,
    const char *const *args)
{
	struct buf text = { 0 };
	struct command command = { .input = &text,
		.env = ARGV(xasprintf("GIT_REFLOG_ACTION=toyon: land %s",
				w->spec->branch),
		    NOTHING "=") };

	buf_adds(&text, input);
	if (git_run(git, &command, args) == 0)
		return NULL;
	return xasprintf("git cannot move %s in %s: %s", w->spec->base,
	    git->folder, buf_str(&command.err));
}

/* Git merge changes the files first, so the ref's lock is tried before it. */
static const char *
early_obstacle(const struct worktree *w, const struct git *checkout,
    const char *from, const char *to)
{
	const char *folder = checkout->folder, *why = NULL;

	refuse_during_rebase(w);
	if (folder != NULL && path_within(folder, home_path("worktrees")))
		job_fail("%s is checked out in %s, where an agent works; "
			 "switch that folder back to its own branch",
		    w->spec->base, folder);
	if (folder != NULL)
		why = find_in_the_way(checkout, from, to);
	if (why != NULL)
		return why;
	return attempt(w, &w->shared,
	    xasprintf("verify %s %s\n", w->base, from),
	    ARGV("update-ref", "--stdin"));
}

const char *
base_obstacle(const struct worktree *w, const char *from, const char *to)
{
	const struct git checkout = { base_find_checkout(w, w->base) };
	const char *why = early_obstacle(w, &checkout, from, to);

	if (why != NULL || checkout.folder == NULL)
		return why;
	if (worktree_midway(git_ask(&checkout, "rev-parse",
		"--absolute-git-dir", NULL)))
		return xasprintf("a merge is under way in %s; finish or abort "
				 "it, then land again",
		    checkout.folder);

	git_try(&checkout, "update-index", "-q", "--refresh", NULL);
	return attempt(w, &checkout, "",
	    ARGV("read-tree", "--dry-run", "-m", "-u",
		git_tree(&checkout, from), to));
}

const char *
base_advance(const struct worktree *w, const char *from, const char *to)
{
	const struct git checkout = { base_find_checkout(w, w->base) };
	const char *why = early_obstacle(w, &checkout, from, to);

	if (why != NULL)
		return why;
	if (checkout.folder == NULL)
		return attempt(w, &w->shared, "",
		    ARGV("update-ref", "-m",
			xasprintf("toyon: land %s", w->spec->branch), w->base,
			to, from));

	/* A configured strategy of "ours" would win over --ff-only. */
	return attempt(w, &checkout, "",
	    ARGV("--config-env",
		xasprintf("branch.%s.mergeOptions=" NOTHING, w->spec->base),
		"merge", "--strategy=ort", "--quiet", "--ff-only",
		"--no-squash", "--no-autostash", "--no-overwrite-ignore",
		"--no-verify-signatures", to));
}

void
base_spare_deletions(const struct worktree *w, const char *from, const char *to)
{
	const struct git checkout = { base_find_checkout(w, w->base) };

	if (checkout.folder == NULL ||
	    path_within(checkout.folder, home_path("worktrees")))
		return;
	for (const struct change *c = changes_between(&w->shared, from, to);
	     c != NULL; c = c->next)
		if (c->from.mode != ENTRY_ABSENT &&
		    c->to.mode != ENTRY_ABSENT &&
		    look_type(xasprintf("%s/%s", checkout.folder, c->path)) ==
			0 &&
		    *git_ask(&checkout, "--literal-pathspecs", "ls-files",
			"--deleted", "--", c->path, NULL) != '\0')
			job_fail("nothing landed, because it changes %s, which "
				 "you deleted in %s; commit that or git "
				 "restore it, then land again",
			    c->path, checkout.folder);
}

/* Whether git may have made the file, and not got as far as writing it. */
static bool
is_empty_file(const char *path)
{
	struct stat st;

	return lstat(path, &st) == 0 && S_ISREG(st.st_mode) && st.st_size == 0;
}

void
base_take_stock(const struct worktree *w, const char *from, const char *to)
{
	const struct git checkout = { base_find_checkout(w, w->base) };
	struct change *changes = changes_between(&w->shared, from, to);
	struct git wanted = checkout;
	struct buf differing;
	const char *path;
	size_t at = 0;

	if (checkout.folder == NULL ||
	    path_within(checkout.folder, home_path("worktrees")))
		return;
	wanted.index = worktree_path(w, "stock");
	unlink(wanted.index);
	unlink(xasprintf("%s.lock", wanted.index));
	changes_stage(&wanted, changes);
	git_try(&wanted, "update-index", "-q", "--refresh", NULL);
	differing = git_pipe(&wanted, NULL, "diff-files", "-z", "--name-only",
	    NULL);
	unlink(wanted.index);

	/* Both lists are in the same order.  Those that are written remain. */
	path = git_field(&differing, &at);
	for (struct change **link = &changes, *c; (c = *link) != NULL;) {
		bool differs = path != NULL && strcmp(path, c->path) == 0;
		const char *file = xasprintf("%s/%s", checkout.folder, c->path);

		if (differs)
			path = git_field(&differing, &at);
		if (differs && is_empty_file(file))
			unlink(file);
		if (differs || c->to.mode == ENTRY_ABSENT)
			*link = c->next;
		else
			link = &c->next;
	}
	changes_stage(&checkout, changes);
}
