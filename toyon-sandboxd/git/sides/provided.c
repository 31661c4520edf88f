/* The ignored files that a worktree's code needs. */

#include <sys/stat.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/linked.h"
#include "toyon-sandboxd/git/sides/provided.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/project/tree.h"
#include "toyon-sandboxd/walls/protected.h"
#include "toyon-sandboxd/walls/table.h"

#define DEPTH_MAX 100
#define RECORDED_MAX 5000

/* Large, and not rewritten in place, so hard links serve for copies. */
static const char *const packages[] = { "node_modules", "bower_components",
	".pnp.*", ".yarn", ".venv", "venv", ".pixi", "vendor", ".bundle",
	"deps", "Pods", ".terraform", NULL };

static const char *const env_files[] = { ".env", ".env.*", NULL };

struct loan {
	struct strv shut; /* a hard link would be a way to write these */
	bool link;
};

void
provided_ignored(const struct worktree *w, struct strv *paths)
{
	struct buf out = git_pipe(&w->bulk, NULL, "status", "--porcelain", "-z",
	    "--no-renames", "--ignored=matching", "--untracked-files=normal",
	    "--ignore-submodules=all", NULL);
	const char *entry;

	for (size_t at = 0; (entry = git_field(&out, &at)) != NULL;) {
		char *path;

		if (!text_starts(entry, "!! "))
			continue;
		path = xstrndup(entry + 3,
		    strlen(entry + 3) - text_ends(entry, "/"));
		if (path_is_clean(xasprintf("/%s", path)) &&
		    !protected_path(path) && !linked_has(w, path) &&
		    strcmp(path_name(path), PROTECTED_KEEP) != 0)
			strv_add(paths, path);
	}
}

void
provided_add(const struct worktree *w, const struct strv *paths)
{
	const char *record = worktree_path(w, "provided");
	struct strv all = { 0 };

	strv_split(&all, disk_read(record), "\n");
	STRV_FOREACH(path, paths)
		if (all.n < RECORDED_MAX)
			strv_add_once(&all, path);
	disk_write(record, strv_join(&all, "\n"));
}

void
provided_record(const struct spec *spec, enum sandbox_kind sandbox)
{
	struct worktree *w = worktree_open(spec);
	struct strv paths = { 0 };

	w->bulk.sandbox = sandbox;
	provided_ignored(w, &paths);
	provided_add(w, &paths);
}

static int
copy_file(int from, int to, const char *name, const struct stat *st)
{
	const struct timespec times[] = { st->st_atim, st->st_mtim };
	int in = openat(from, name,
	    O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	int out = openat(to, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
	    st->st_mode & 0777);
	int result = in != -1 && out != -1 ?
	    tree_copy_bytes(in, out, st->st_size) :
	    -1;

	if (result == 0)
		futimens(out, times);
	fd_close(&in);
	fd_close(&out);
	return result;
}

static int
copy_link(int from, int to, const char *name)
{
	static char target[PATH_MAX];
	ssize_t len = readlinkat(from, name, target, sizeof(target) - 1);

	if (len == -1)
		return -1;
	target[len] = '\0';
	return symlinkat(target, to, name);
}

static void lend(const struct loan *, int from, int to, const char *, int);

static int
copy_folder(const struct loan *loan, int from, int to, const char *path,
    int depth)
{
	const char *name = path_name(path);
	int source, target;
	DIR *dir;

	if (mkdirat(to, name, 0755) == -1 ||
	    (source = openat(from, name, FILE_OPEN_FOLDER)) == -1)
		return -1;
	if ((target = openat(to, name, FILE_OPEN_FOLDER)) == -1 ||
	    (dir = fdopendir(source)) == NULL)
		job_fail("cannot open %s: %s", path, strerror(errno));

	for (const struct dirent *e; (e = readdir(dir)) != NULL;) {
		char *inner = xasprintf("%s/%s", path, e->d_name);

		if (strcmp(e->d_name, ".") != 0 && strcmp(e->d_name, "..") != 0)
			lend(loan, source, target, inner, depth + 1);
		free(inner);
	}
	closedir(dir);
	close(target);
	return 0;
}

/* from and to are the folders that hold the path's last name. */
static void
lend(const struct loan *loan, int from, int to, const char *path, int depth)
{
	const char *name = path_name(path);
	struct stat st;
	int result = 0;

	if (depth > DEPTH_MAX || strv_has(&loan->shut, path) ||
	    fstatat(from, name, &st, AT_SYMLINK_NOFOLLOW) == -1)
		return;

	if (S_ISDIR(st.st_mode))
		result = copy_folder(loan, from, to, path, depth);
	else if (S_ISLNK(st.st_mode))
		result = copy_link(from, to, name);
	else if (S_ISREG(st.st_mode) &&
	    (!loan->link || linkat(from, name, to, name, 0) == -1))
		result = copy_file(from, to, name, &st);

	if (result == -1 && errno != EEXIST && errno != ENOENT)
		job_fail("cannot copy %s for the check: %s", path,
		    strerror(errno));
}

/* Git names an ignored folder, and not what was copied into it. */
static bool
is_recorded(const struct strv *recorded, const char *path)
{
	STRV_FOREACH(known, recorded)
		if (path_within(known, path) || path_within(path, known))
			return true;
	return false;
}

void
provided_lend(const struct worktree *w, const char *checkout)
{
	const struct boundary *walls = boundary_new(w->spec, SANDBOX_WORK);
	struct strv ignored = { 0 }, recorded = { 0 };
	struct loan loan = { 0 };

	ROWS_FOREACH(row, walls)
		if (row->access == ACCESS_PROTECTED)
			strv_add(&loan.shut, row->path);
	strv_split(&recorded, disk_read(worktree_path(w, "provided")), "\n");
	provided_ignored(w, &ignored);

	STRV_FOREACH(path, &ignored) {
		int from, to;

		loan.link = config_matches(path_name(path), packages);
		if (!loan.link && !is_recorded(&recorded, path) &&
		    !config_matches(path_name(path), env_files))
			continue;
		from = disk_open_parent(w->files, path, false);
		to = disk_open_parent(checkout, path, true);
		if (from != -1 && to != -1)
			lend(&loan, from, to,
			    xasprintf("%s/%s", w->files, path), 0);
		fd_close(&from);
		fd_close(&to);
	}
}
