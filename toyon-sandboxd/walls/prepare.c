/*
 * Putting on the disk what a sandbox's mounts stand on.  The worktree's other
 * sandbox may be running, so in the worktree no link is ever followed.
 */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/log.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/life/relink.h"
#include "toyon-sandboxd/walls/fittings.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/prepare.h"
#include "toyon-sandboxd/walls/protected.h"

/* Takes the path, and frees it. */
static void
make_own(char *path)
{
	if (file_mkdirs(path) == -1)
		fatal("cannot make %s", path);
	free(path);
}

static void
place_file(int folder, const char *name, const char *text)
{
	if (file_create(folder, name, text, 0644) == -1 && errno != EEXIST)
		fatal("cannot make the placeholder %s in the worktree", name);
}

/* Returns -1 if something other than a folder has the name. */
static int
place_folder(int parent, const char *name)
{
	if (mkdirat(parent, name, 0755) == -1 && errno != EEXIST)
		fatal("cannot make the placeholder %s in the worktree", name);
	return openat(parent, name, FILE_OPEN_FOLDER);
}

/* An agent may have taken its own right to write to an exception away. */
static void
place_exception(int top, const char *name)
{
	int fd = place_folder(top, name);

	if (fd != -1 && faccessat(fd, ".", W_OK | X_OK, 0) == 0)
		place_file(fd, PROTECTED_KEEP, "");
	fd_close(&fd);
}

static void
place_protected(int worktree)
{
	for (const char *const *name = protected_files; *name != NULL; name++)
		place_file(worktree, *name, PROTECTED_EMPTY);

	for (const char *const *name = protected_folders; *name != NULL;
	     name++) {
		int top = place_folder(worktree, *name);

		if (top == -1)
			continue;
		for (const char *const *inner = protected_exceptions;
		     *inner != NULL; inner++)
			place_exception(top, *inner);

		/* OpenCode will not start if it has to write this itself. */
		place_file(top, ".gitignore", PROTECTED_IGNORE);
		close(top);
	}
}

/* A folder may hold someone's commits, so it is kept, where git won't look. */
static void
set_aside(const struct spec *spec, const char *dot_git)
{
	char *aside = home_path("worktrees/%s/displaced-XXXXXX", spec->id);

	if (mkdtemp(aside) == NULL || rename(dot_git, aside) == -1)
		fatal("cannot move %s aside", dot_git);
	free(aside);
}

/* The mount over .git falls off if something outside replaces the file. */
static void
restore_gitfile(const struct spec *spec, const char *files, int worktree)
{
	char *outer = home_path("worktrees/%s/etc/gitfile.outer", spec->id);
	char *dot_git = xasprintf("%s/.git", files);
	struct buf want = { 0 }, have = { 0 };
	mode_t type = look_type(dot_git);

	if (file_read(outer, &want, 64 * KB) == -1)
		fatal("cannot read %s", outer);
	if (type != S_IFREG || file_read(dot_git, &have, 64 * KB) == -1 ||
	    have.len != want.len ||
	    strcmp(buf_str(&have), buf_str(&want)) != 0) {
		if (type == S_IFDIR)
			set_aside(spec, dot_git);
		else if (type != 0 && unlink(dot_git) == -1)
			fatal("cannot restore %s", dot_git);
		place_file(worktree, ".git", buf_str(&want));
	}
	buf_free(&have);
	buf_free(&want);
	free(dot_git);
	free(outer);
}

static void
prepare_worktree(const struct spec *spec, enum sandbox_kind kind)
{
	char *files = home_path("worktrees/%s/files", spec->id);
	int worktree = open(files, FILE_OPEN_FOLDER);
	const char *why;

	if (worktree == -1)
		fatal("cannot open %s", files);
	if ((why = relink(spec)) != NULL)
		fatalx("%s", why);

	make_own(home_path("worktrees/%s/git", spec->id));
	make_own(home_path("caches/%s", spec->project));
	if (kind == SANDBOX_AGENT) {
		make_own(home_path("worktrees/%s/agent", spec->id));
		make_own(home_path("worktrees/%s/logs", spec->id));
		make_own(home_path("chats/%s", spec->project));
	}
	restore_gitfile(spec, files, worktree);
	if (kind != SANDBOX_CHECKOUT)
		place_protected(worktree);
	close(worktree);
	free(files);
}

void
prepare(const struct spec *spec, enum sandbox_kind kind)
{
	if (kind == SANDBOX_INSTALL)
		make_own(home_path("agents/%s.new", spec->agent));
	else if (kind == SANDBOX_LOGIN)
		make_own(home_path("worktrees/%s/agent", spec->id));
	else
		prepare_worktree(spec, kind);
	if (kind == SANDBOX_AGENT || kind == SANDBOX_LOGIN)
		fittings_prepare(spec);
	make_own(home_path("worktrees/%s/%s", spec->id,
	    kind == SANDBOX_MAIN ? "main-tmp" : "tmp"));
}

void
prepare_unlock(const struct spec *spec)
{
	struct strv names = { 0 };

	strv_split(&names, "index HEAD ORIG_HEAD config packed-refs", " ");
	strv_addf(&names, "refs/heads/%s", spec->branch);
	strv_addf(&names, "refs/heads/%s", spec->base);
	STRV_FOREACH(name, &names) {
		char *lock = home_path("worktrees/%s/git/%s.lock", spec->id,
		    name);
		char *real = look_resolve(lock, NULL);

		if (real != NULL && strcmp(real, lock) == 0)
			unlink(lock);
		free(real);
		free(lock);
	}
	strv_free(&names);
}
