/*
 * The jobs that free an archived worktree's disk, and bring it back.  Each can
 * be run again after a kill, and restoring mends whatever state either has
 * left.
 */

#include <sys/stat.h>
#include <sys/time.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/archive/shelf.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/life/repair.h"
#include "toyon-sandboxd/git/sides/outer.h"
#include "toyon-sandboxd/git/sides/place.h"
#include "toyon-sandboxd/git/sides/settings.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/protected.h"

bool
shelf_holds(const struct worktree *w)
{
	return disk_has(w->folder, "archived");
}

/* Empty if there is no such file. */
static struct buf
read_bytes(const char *path)
{
	struct buf bytes = { 0 };

	if (file_read(path, &bytes, COMMAND_OUTPUT_MAX) == -1 &&
	    errno != ENOENT)
		job_fail("cannot read %s: %s", path, strerror(errno));
	return bytes;
}

static void
write_bytes(const char *path, const struct buf *bytes)
{
	if (file_replace(path, buf_str(bytes), bytes->len, 0644) == -1)
		job_fail("cannot write %s: %s", path, strerror(errno));
}

static void
leave_repository(const struct worktree *w, const char *kept)
{
	struct buf index = read_bytes(xasprintf("%s/index", w->outer.dir));
	int lock = worktree_lock_project(w);

	if (!disk_has(w->folder, "kept")) {
		write_bytes(worktree_path(w, "outer-index"), &index);
		disk_move(w->files, kept);
	}
	disk_remove(w->outer.dir);
	close(lock);
}

/*
 * The list came out of the sandbox, so a path must be shown to lie in kept/ by
 * no link.  Nothing that could change that is running.
 */
static bool
look_up(const char *kept, const char *path, struct stat *st)
{
	static char *real; /* the last folder, which most paths share */
	char *whole = xasprintf("%s/%s", kept, path);
	char *folder = path_parent(whole);
	bool found;

	if (real == NULL || strcmp(real, folder) != 0) {
		free(real);
		real = realpath(folder, NULL);
	}
	found = real != NULL && strcmp(real, folder) == 0 &&
	    path_is_clean(whole) && lstat(whole, st) == 0;

	free(folder);
	free(whole);
	return found;
}

/* Whether a checkout gives this file back, its mode too. */
static bool
can_drop(const struct stat *st, const struct timespec *packed)
{
	mode_t mode = st->st_mode & ~(mode_t)S_IWGRP;

	return (mode == (S_IFREG | 0644) || mode == (S_IFREG | 0755)) &&
	    timespeccmp(&st->st_ctim, packed, <);
}

/* Leaves the deleting to the job sweep, unless the path cannot be moved. */
static int
shed(const struct worktree *w, const char *path)
{
	const char *place = worktree_path(w,
	    xasprintf("kept" DISK_DISCARDED "%08x", arc4random()));

	return rename(path, place) == 0 ? 0 : file_remove_tree(path);
}

/* Removes the dependencies, and returns the files that may go. */
static struct buf
sort_packed(const struct worktree *w, const char *kept)
{
	struct buf packed = read_bytes(worktree_path(w, "packed"));
	struct buf files = { 0 };
	struct stat mark, st;
	const char *entry;

	if (stat(worktree_path(w, "archived"), &mark) == -1)
		job_fail("cannot tell when the worktree was packed");

	for (size_t at = 0; (entry = git_field(&packed, &at)) != NULL;) {
		if (!look_up(kept, entry + 1, &st))
			continue;
		if (*entry == PACKED_DEPENDENCIES && S_ISDIR(st.st_mode) &&
		    shed(w, xasprintf("%s/%s", kept, entry + 1)) == -1)
			job_fail("cannot remove %s/%s: %s", kept, entry + 1,
			    strerror(errno));
		if (*entry == PACKED_FILE && can_drop(&st, &mark.st_mtim))
			buf_add(&files, entry + 1, strlen(entry));
	}
	return files;
}

/* Whether a checkout of these paths gives the folder back, its mode too. */
static bool
holds_only(const char *folder, struct strv *paths)
{
	struct strv entries = { 0 };
	struct stat st;

	if (lstat(folder, &st) == -1 || (st.st_mode & 0757) != 0755)
		return false;
	look_list(folder, &entries);
	strv_sort(&entries);
	strv_sort(paths);
	return strv_equal(&entries, paths);
}

/*
 * Drops the run of paths, from *at on, that start with a folder's prefix.  If
 * they are all that it holds, and no wall stands on it, they stay for the
 * caller to drop the folder whole, and the result is true.
 */
static bool
drop_within(const struct worktree *w, const char *prefix,
    const struct buf *paths, size_t *at)
{
	const char *kept = worktree_path(w, "kept");
	size_t len = strlen(prefix);
	struct strv doomed = { 0 };

	while (*at < paths->len && text_starts(paths->data + *at, prefix)) {
		const char *path = paths->data + *at;
		int end = (int)(len + strcspn(path + len, "/"));

		if (path[end] == '\0')
			git_field(paths, at);
		else if (!drop_within(w, xasprintf("%.*s/", end, path), paths,
			     at))
			continue;
		strv_addf(&doomed, "%s/%.*s", kept, end, path);
	}

	if (len > 0 && w->linked.n == 0 &&
	    !protected_path(xstrndup(prefix, len - 1)) &&
	    holds_only(xasprintf("%s/%.*s", kept, (int)len - 1, prefix),
		&doomed))
		return true;
	STRV_FOREACH(path, &doomed)
		shed(w, path);
	return false;
}

/*
 * The commit is about to be the only copy, and git syncs little.  Other disks
 * are not waited for: one may be slow, or a server's that does not answer.
 */
static void
sync_disks(const struct worktree *w)
{
	const char *gitdir = w->spec->gitdir;

	for (const char *const *place = ARGV(w->folder, gitdir,
		 xasprintf("%s/objects", gitdir), xasprintf("%s/lfs", gitdir));
	     *place != NULL; place++) {
		int fd = open(*place, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

		if (fd != -1 ? fd_sync_disk(fd) == -1 : errno != ENOENT)
			job_fail("cannot write %s to its disk: %s", *place,
			    strerror(errno));
		fd_close(&fd);
	}
}

void
job_shelve(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	const char *kept = worktree_path(w, "kept");
	struct buf dropped;

	worktree_lock(w);
	worktree_confine(w, w->folder);
	job_stop_sandboxes();

	if (disk_has(w->folder, "unlanded") || !shelf_holds(w))
		disk_move(worktree_path(w, "unlanded"),
		    worktree_path(w, "archived"));
	leave_repository(w, kept);

	sync_disks(w);
	dropped = sort_packed(w, kept);

	/* After a kill, the first list has the files that have gone already. */
	if (!disk_has(w->folder, "dropped"))
		write_bytes(worktree_path(w, "dropped"), &dropped);
	drop_within(w, "", &dropped, &(size_t){ 0 });

	disk_remove(worktree_path(w, "packed"));
	disk_remove(worktree_path(w, "listing"));
	disk_remove(worktree_path(w, "tmp"));
	disk_remove(xasprintf("%s/toyon-index", w->private_dir));
}

/* The files come last: the user's git must not see them with no index. */
static void
rejoin_repository(const struct worktree *w)
{
	struct buf index = read_bytes(worktree_path(w, "outer-index"));

	outer_recreate(w);
	settings_refresh(w);
	if (index.len > 0)
		write_bytes(xasprintf("%s/index", w->outer.dir), &index);
	disk_move(worktree_path(w, "kept"), w->files);
	disk_remove(worktree_path(w, "outer-index"));
}

/* The user may have committed on the branch meanwhile, somewhere else. */
static void
catch_up(struct worktree *w)
{
	const char *last = git_commit(&w->shared, worktree_ref(w, "last"));
	const char *tip = git_commit(&w->shared, w->branch);

	if (*tip == '\0' || *last == '\0' || strcmp(tip, last) == 0)
		return;

	changes_stage(&w->outer, changes_between(&w->shared, last, tip));
	outer_flag_gitlinks(&w->outer);
	if (place_find_ignored(w, last, tip) != NULL ||
	    git_try(&w->bulk, "read-tree", "-m", "-u", last, tip, NULL) == NULL)
		strv_addf(&w->notes,
		    "%s moved while it was archived, in files that had "
		    "uncommitted changes. The files are as they were "
		    "archived; git diff shows what they lack.",
		    w->spec->branch);
}

void
job_restore(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	const char *ref = worktree_ref(w, "archive"), *archive;
	struct buf dropped;
	struct strv notes;

	disk_mkdirs(w->folder);
	worktree_lock(w);
	worktree_confine(w, w->folder);
	if (!disk_has(w->folder, "kept") && !disk_has(w->folder, "files")) {
		disk_remove(worktree_path(w, "dropped"));
		disk_remove(worktree_path(w, "archived"));
	}
	if (!shelf_holds(w)) {
		repair(w);
		job_done(strv_list(&w->notes), -1);
	}
	if (*(archive = git_commit(&w->shared, ref)) == '\0')
		job_fail("the repository at %s no longer has %s; what else was "
			 "kept is in %s",
		    spec->root, ref, w->folder);

	disk_mkdirs(worktree_path(w, "tmp"));
	if (disk_has(w->folder, "kept"))
		rejoin_repository(w);
	repair(w);
	dropped = read_bytes(worktree_path(w, "dropped"));
	place_paths(w, archive, &dropped);
	disk_remove(worktree_path(w, "dropped"));

	git_try(&w->bulk, "update-index", "-q", "--unmerged", "--refresh",
	    NULL);
	catch_up(w);
	notes = w->notes;
	w->notes = (struct strv){ 0 };
	disk_write(worktree_path(w, "restored"), "\n");
	disk_remove(worktree_path(w, "archived"));
	sync_worktree(w);
	job_done(strv_list(&notes), -1);
}
