/* The linked worktree, which is what the user's own git sees. */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/base.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/locks.h"
#include "toyon-sandboxd/git/sides/outer.h"
#include "toyon-sandboxd/jobs/job.h"

/* An editor's git status holds the index for a moment at any time. */
#define LOCK_TRIES 30
#define LOCK_PAUSE_MS 100

static const char *
shared_setting(const struct worktree *w, const char *type, const char *key)
{
	const char *value = git_try(&w->shared, "config", "--file", "config",
	    type, "--get", key, NULL);

	return value != NULL ? value : "";
}

/*
 * With config.worktree files turned on, the two keys that describe the main
 * checkout would apply to every worktree, so they move to its own file.
 */
static void
allow_worktree_config(const struct worktree *w)
{
	const char *on = "extensions.worktreeConfig", *folder;
	const struct git *git = &w->shared;
	bool bare;

	for (const struct setting *s = w->config; s != NULL; s = s->next)
		if (strcmp(s->scope, "local") == 0 &&
		    strcasecmp(s->key, on) == 0 &&
		    strcmp(s->value, "true") == 0)
			return;
	if (strcmp(shared_setting(w, "--bool", on), "true") == 0)
		return;
	bare = strcmp(shared_setting(w, "--bool", "core.bare"), "true") == 0;
	folder = shared_setting(w, "--no-type", "core.worktree");

	if (bare)
		git_ask(git, "config", "--file", "config.worktree", "core.bare",
		    "true", NULL);
	if (*folder != '\0')
		git_ask(git, "config", "--file", "config.worktree",
		    "core.worktree", folder, NULL);
	git_ask(git, "config", "--file", "config", on, "true", NULL);
	if (bare)
		git_ask(git, "config", "--file", "config", "--unset",
		    "core.bare", NULL);
	if (*folder != '\0')
		git_ask(git, "config", "--file", "config", "--unset",
		    "core.worktree", NULL);
}

static void
write_own(const struct worktree *w, const char *name, const char *text)
{
	disk_write(xasprintf("%s/%s", w->outer.dir, name), text);
}

/* With reftable, HEAD is in a table, and the files only keep old gits out. */
static void
write_head(const struct worktree *w)
{
	if (!disk_has(w->spec->gitdir, "reftable")) {
		write_own(w, "HEAD", xasprintf("ref: %s\n", w->branch));
		return;
	}
	disk_mkdirs(xasprintf("%s/reftable", w->outer.dir));
	disk_mkdirs(xasprintf("%s/refs", w->outer.dir));
	write_own(w, "HEAD", "ref: refs/heads/.invalid\n");
	git_ask(&w->outer, "symbolic-ref", "HEAD", w->branch, NULL);
}

/*
 * As gitrepository-layout(5) has it: git worktree add takes no folder that has
 * files.  Git lists it once it has "gitdir", and "locked" keeps prune off.
 */
void
outer_create(const struct worktree *w)
{
	int lock = worktree_lock_project(w);

	locks_begin(NULL, false);
	allow_worktree_config(w);
	mkdir(path_parent(w->outer.dir), 0777);
	if (mkdir(w->outer.dir, 0777) == -1)
		job_fail("cannot make %s: %s", w->outer.dir, strerror(errno));
	write_own(w, "locked", "initializing\n");
	write_own(w, "commondir", "../..\n");
	write_head(w);

	write_own(w, "gitdir", xasprintf("%s/.git\n", w->files));
	disk_remove(xasprintf("%s/locked", w->outer.dir));
	locks_end();
	close(lock);
}

void
outer_recreate(const struct worktree *w)
{
	const char *elsewhere;

	disk_remove(w->outer.dir);
	if ((elsewhere = base_find_checkout(w, w->branch)) != NULL)
		job_fail("%s is checked out in %s; switch to another branch "
			 "there first",
		    w->spec->branch, elsewhere);
	outer_create(w);
}

static ino_t
inode(const char *path)
{
	struct stat st;

	return stat(path, &st) == 0 ? st.st_ino : 0;
}

/* Git status enters any other, and obeys the config that it finds there. */
void
outer_flag_gitlinks(const struct git *git)
{
	struct buf entries = git_pipe(git, NULL, "ls-files", "-z", "--stage",
	    NULL);
	struct buf paths = { 0 };
	const char *entry, *path;

	/* Each is "MODE ID STAGE", a tab and the path. */
	for (size_t at = 0; (entry = git_field(&entries, &at)) != NULL;)
		if (text_starts(entry, "160000 ") &&
		    (path = strchr(entry, '\t')) != NULL && path[-1] == '0')
			buf_add(&paths, path + 1, strlen(path));
	if (paths.len == 0)
		return;

	git_pipe(git, &paths, "update-index", "--assume-unchanged", "-z",
	    "--stdin", NULL);
	git_pipe(git, &paths, "update-index", "--skip-worktree", "-z",
	    "--stdin", NULL);
}

static const char flag_hook[] =
    "#!/bin/sh\n"
    "for flag in --assume-unchanged --skip-worktree; do\n"
    "\tlinks=$(git ls-files -v --stage |\n"
    "\t    sed -n 's/^[HhS] 160000 [0-9a-f]* 0.//p')\n"
    "\t[ -n \"$links\" ] || break\n"
    "\tprintf '%s\\n' \"$links\" | git -c core.hooksPath=/dev/null \\\n"
    "\t    update-index $flag --stdin 2>/dev/null\n"
    "done\n"
    "exit 0\n";

const char *
outer_hooks(const struct worktree *w)
{
	const char *folder = worktree_path(w, "outer-hooks");
	const char *hook = xasprintf("%s/post-index-change", folder);

	if (strcmp(disk_read(hook), flag_hook) == 0)
		return folder;

	/* Read-only, so that no tool adds hooks that run the agent's files. */
	disk_remove(folder);
	disk_mkdirs(folder);
	if (file_replace(hook, flag_hook, strlen(flag_hook), 0555) == -1 ||
	    chmod(folder, 0500) == -1)
		job_fail("cannot write %s: %s", hook, strerror(errno));
	return folder;
}

/*
 * Under another name, so that no gitlink is ever without its flags.  The link
 * "seen" tells afterwards whether anyone has replaced the real one.
 */
static void
prepare_index(const struct git *draft, const char *index, const char *seen,
    const struct change *changes)
{
	unlink(seen);
	unlink(draft->index);
	unlink(xasprintf("%s.lock", draft->index));
	if (link(index, seen) == 0 ? link(seen, draft->index) == -1 :
				     errno != ENOENT)
		job_fail("cannot link %s: %s", index, strerror(errno));

	changes_stage(draft, changes);
	outer_flag_gitlinks(draft);
}

static bool
move_refs(const struct worktree *w, const char *from, const char *to,
    struct command *command)
{
	struct buf input = { 0 };
	int code;

	buf_addf(&input, "update %s %s %s\n", w->branch, to, from);
	buf_addf(&input, "update %s %s\n", worktree_ref(w, "last"), to);
	command->input = &input;
	code = git_run(&w->shared, command,
	    ARGV("update-ref", "-m", "toyon: sync", "--stdin"));
	command->input = NULL;
	return code == 0;
}

enum attempt {
	ATTEMPT_MOVED,
	ATTEMPT_BUSY,
	ATTEMPT_REFUSED
};

/* It holds "FROM TO" while the branch may be ahead of the index. */
static const char *
move_record(const struct worktree *w)
{
	return xasprintf("%s/toyon-move", w->outer.dir);
}

/* Under git's own lock on the index. */
static enum attempt
commit_move(const struct worktree *w, const char *from, const char *to,
    const char *draft, const char *seen, struct command *command)
{
	const char *index = xasprintf("%s/index", w->outer.dir);
	const char *lock = xasprintf("%s.lock", index);
	enum attempt result = ATTEMPT_BUSY;
	int fd;

	locks_begin(NULL, false);
	fd = open(lock, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
	if (fd != -1) {
		if (inode(index) == inode(seen))
			result = move_refs(w, from, to, command) ?
			    ATTEMPT_MOVED :
			    ATTEMPT_REFUSED;
		if (result == ATTEMPT_MOVED)
			rename(draft, index);
		close(fd);
		unlink(lock);
	}
	unlink(draft);
	unlink(seen);
	locks_end();
	return result;
}

static bool
move(const struct worktree *w, const char *from, const char *to,
    const struct change *changes)
{
	const char *index = xasprintf("%s/index", w->outer.dir);
	const char *seen = xasprintf("%s/toyon-seen", w->outer.dir);
	enum attempt result = ATTEMPT_BUSY;
	struct command command = { 0 };
	struct git draft = w->outer;

	draft.index = xasprintf("%s/toyon-draft", w->outer.dir);
	for (int i = 0; i < LOCK_TRIES && result == ATTEMPT_BUSY; i++) {
		poll(NULL, 0, i > 0 ? LOCK_PAUSE_MS : 0);
		prepare_index(&draft, index, seen, changes);
		result = commit_move(w, from, to, draft.index, seen, &command);
	}

	if (result == ATTEMPT_BUSY)
		job_fail("git is at work in %s; if it is not, remove %s.lock",
		    w->files, index);
	if (result == ATTEMPT_REFUSED &&
	    strcmp(git_commit(&w->shared, w->branch), from) == 0)
		job_fail("cannot move %s: %s", w->spec->branch,
		    buf_str(&command.err));
	unlink(move_record(w));
	return result == ATTEMPT_MOVED;
}

bool
outer_move(const struct worktree *w, const char *from, const char *to)
{
	disk_write(move_record(w), xasprintf("%s %s", from, to));
	return move(w, from, to, changes_between(&w->shared, from, to));
}

void
outer_finish_move(const struct worktree *w)
{
	const char *from = disk_read(move_record(w)), *to = strchr(from, ' ');

	if (to == NULL)
		return;
	from = xstrndup(from, (size_t)(to++ - from));
	if (strcmp(git_commit(&w->shared, w->branch), to) == 0)
		move(w, to, to, changes_between(&w->shared, from, to));
	unlink(move_record(w));
}
