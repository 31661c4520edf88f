/*
 * The job that lets go of an archived worktree for good.  Its branches stay,
 * and files that exist nowhere else move to kept/ID in TOYON_HOME.  It is not
 * confined, as the first version of Landlock forbids that move.
 */

#include <sys/stat.h>

#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/life/remove.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/protected.h"

#define COMPARED_MAX (16 * MB)

static const char *
move_out(const struct worktree *w, const char *from)
{
	const char *to = home_path("kept/%s", path_name(w->folder));

	disk_mkdirs(path_parent(to));
	disk_move(from, to);
	return to;
}

static bool
same_link(const char *path, const char *twin)
{
	char *ours = look_link(path), *theirs = look_link(twin);
	bool same = ours != NULL && theirs != NULL && strcmp(ours, theirs) == 0;

	free(ours);
	free(theirs);
	return same;
}

static bool
is_placeholder(const char *name, const struct buf *text)
{
	if (strcmp(path_name(name), PROTECTED_KEEP) == 0 ||
	    strcmp(name, PROTECTED_LITTER) == 0)
		return true;
	return protected_path(name) &&
	    (strcmp(buf_str(text), PROTECTED_EMPTY) == 0 ||
		strcmp(buf_str(text), PROTECTED_IGNORE) == 0);
}

/* Whether Toyon put it there, or the main checkout has the very same. */
static bool
is_spare(const FTSENT *entry, const char *name, const char *root)
{
	char *twin = xasprintf("%s/%s", root, name);
	struct buf ours = { 0 }, theirs = { 0 };
	bool spare = false;

	if (S_ISLNK(entry->fts_statp->st_mode))
		spare = same_link(entry->fts_path, twin);
	else if (strcmp(entry->fts_name, ".git") == 0)
		spare = true;
	else if (file_read(entry->fts_path, &ours, COMPARED_MAX) == 0)
		spare = is_placeholder(name, &ours) ||
		    (look_type(twin) == S_IFREG &&
			file_read(twin, &theirs, ours.len) == 0 &&
			ours.len == theirs.len &&
			memcmp(buf_str(&ours), buf_str(&theirs), ours.len) ==
			    0);
	buf_free(&ours);
	buf_free(&theirs);
	free(twin);
	return spare;
}

/* A repository that was made among the files stays whole. */
static void
thin_out(const char *folder, const char *root)
{
	FTS *walk = fts_open((char *const *)ARGV(folder),
	    FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	FTSENT *entry;

	while (walk != NULL && (entry = fts_read(walk)) != NULL) {
		char *git_dir = xasprintf("%s/.git", entry->fts_path);

		if (entry->fts_info == FTS_D && look_type(git_dir) == S_IFDIR)
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_DP)
			rmdir(entry->fts_path);
		else if ((entry->fts_info == FTS_F ||
			     entry->fts_info == FTS_SL) &&
		    is_spare(entry, entry->fts_path + strlen(folder) + 1, root))
			unlink(entry->fts_path);
		free(git_dir);
	}
	if (walk != NULL)
		fts_close(walk);
}

/* With no repository to compare it with, none of it can be called spare. */
void
job_abandon(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);

	if (disk_has(spec->gitdir, "HEAD"))
		return;
	job_stop_sandboxes();
	if (look_type(w->folder) == 0)
		job_done(ARGV(""), -1);
	worktree_lock(w);
	job_done(ARGV(move_out(w, w->folder)), -1);
}

void
job_release(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	const char *folder;

	job_stop_sandboxes();
	worktree_lock(w);

	/* First, so that whatever removes the rest leaves the branch alone. */
	remove_own_refs(w);
	rmdir(path_parent(w->outer.dir));

	folder = move_out(w, worktree_path(w, "kept"));
	thin_out(folder, spec->root);
	rmdir(path_parent(folder));
	disk_discard(w->folder);
	job_done(ARGV(look_type(folder) != 0 ? folder : ""), -1);
}
