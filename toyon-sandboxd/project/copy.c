/*
 * The jobs that give a worktree its untracked files.  Each is copied to
 * staged/, which no sandbox sees, and then moved into place whole.  The first
 * Landlock forbids such a move, so these jobs are not confined; they start no
 * program.
 */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/hex.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/linked.h"
#include "toyon-sandboxd/git/sides/provided.h"
#include "toyon-sandboxd/git/sides/settings.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/project/tree.h"
#include "toyon-sandboxd/walls/protected.h"

/* An install changes the folder itself, or one of these in it. */
static const char *const marks[] = { "", "/.package-lock.json",
	"/.modules.yaml", "/.yarn-integrity", "/.yarn-state.yml", "/.bin",
	"/.pnpm", "/.bun", "/bin" };

#define PYTHON_OLDEST 6
#define PYTHON_NEWEST 24

struct copier {
	struct worktree *w;
	struct relocation relocation;
	const char *staged;
};

static struct copier
prepare(const struct spec *spec)
{
	struct copier c = { worktree_open(spec) };
	const char *home = realpath(home_user(), NULL);

	worktree_lock(c.w);
	c.staged = worktree_path(c.w, "staged");
	c.relocation.to = c.w->files;
	c.relocation.store = home_path("caches/%s/pnpm", spec->project);
	strv_add(&c.relocation.from, spec->root);
	if (home != NULL && path_within(spec->root, home))
		strv_addf(&c.relocation.from, "%s%s", home_user(),
		    spec->root + strlen(home));
	return c;
}

static void
add_times(struct buf *text, int folder, const char *name, const char *mark)
{
	struct stat st;

	if (fstatat(folder, xasprintf("%s%s", name, mark), &st,
		AT_SYMLINK_NOFOLLOW) == 0)
		buf_addf(text, " %ju %jd.%ld", (uintmax_t)st.st_ino,
		    (intmax_t)st.st_ctim.tv_sec, st.st_ctim.tv_nsec);
}

/* A name that stands for the path as it is now, so no stale copy is found. */
static char *
staged_name(const char *path, int folder)
{
	struct buf text = { 0 };

	buf_adds(&text, path);
	for (size_t i = 0; i < nitems(marks); i++)
		add_times(&text, folder, path_name(path), marks[i]);
	for (int minor = PYTHON_OLDEST; minor <= PYTHON_NEWEST; minor++)
		add_times(&text, folder, path_name(path),
		    xasprintf("/lib/python3.%d/site-packages", minor));

	return hex_digest(text.data, text.len, 32);
}

/* Returns where the copy is, or NULL with errno set. */
static const char *
stage(const struct copier *c, const char *path)
{
	struct tree_copy tree = { &c->relocation, path };
	const char *name, *part = xasprintf("%s/part", c->staged);
	int from = disk_open_parent(c->w->spec->root, path, false), result = 0;

	if (from == -1)
		return NULL;
	name = xasprintf("%s/%s", c->staged, staged_name(path, from));
	if (faccessat(AT_FDCWD, name, F_OK, AT_SYMLINK_NOFOLLOW) == -1) {
		disk_mkdirs(c->staged);
		disk_remove(part);
		if ((result = tree_copy(&tree, from, path_name(path), AT_FDCWD,
			 part)) == 0)
			result = rename(part, name);
	}
	fd_close(&from);
	return result == 0 ? name : NULL;
}

static bool
is_taken(const struct copier *c, const char *path)
{
	int folder = disk_open_parent(c->w->files, path, false);
	struct stat st;
	bool taken = folder != -1 &&
	    fstatat(folder, path_name(path), &st, AT_SYMLINK_NOFOLLOW) == 0;

	fd_close(&folder);
	return taken;
}

/* Returns 0, or -1 with errno set.  What is there already is left as it is. */
static int
place(const struct copier *c, const char *path)
{
	const char *copy;
	int folder, result;

	if (is_taken(c, path))
		return 0;
	if ((copy = stage(c, path)) == NULL)
		return errno == ENOENT ? 0 : -1;
	if ((folder = disk_open_parent(c->w->files, path, true)) == -1)
		return -1;
	result = tree_move(copy, folder, path_name(path));
	fd_close(&folder);
	return result;
}

static bool
is_fit(const struct copier *c, const char *path)
{
	return path_is_clean(xasprintf("/%s", path)) && !protected_path(path) &&
	    !linked_has(c->w, path) && strchr(path, '\n') == NULL;
}

void
job_copy(const struct spec *spec, const struct strv *args)
{
	struct copier c = prepare(spec);
	struct strv notes = { 0 };

	settings_ignore_copies(c.w, args);
	provided_add(c.w, args);
	STRV_FOREACH(path, args)
		if (is_fit(&c, path) && place(&c, path) == -1)
			strv_addf(&notes,
			    "%s was not copied from the main checkout: %s.",
			    path, strerror(errno));
	disk_discard(c.staged);
	job_done(strv_list(&notes), -1);
}

/* What cannot be staged now is told of when a worktree needs it. */
void
job_stage(const struct spec *spec, const struct strv *args)
{
	struct copier c = prepare(spec);
	struct strv wanted = { 0 }, there = { 0 };
	const char *copy;

	STRV_FOREACH(path, args)
		if (is_fit(&c, path) && (copy = stage(&c, path)) != NULL)
			strv_add(&wanted, path_name(copy));

	file_list_visible(c.staged, &there);
	STRV_FOREACH(name, &there)
		if (!strv_has(&wanted, name))
			disk_remove(xasprintf("%s/%s", c.staged, name));
}
