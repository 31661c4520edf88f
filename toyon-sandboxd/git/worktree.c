/* A worktree's names, locks and confinement. */

#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "lib/system/confine.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/locks.h"
#include "toyon-sandboxd/git/worktree.h"
#include "toyon-sandboxd/jobs/job.h"

struct worktree *
worktree_open(const struct spec *spec)
{
	struct worktree *w = xcalloc(1, sizeof(*w));

	git_clean_environment();
	locks_init(spec->gitdir);

	w->spec = spec;
	w->folder = home_path("worktrees/%s", spec->id);
	w->files = worktree_path(w, "files");
	w->private_dir = worktree_path(w, "git");
	w->branch = xasprintf("refs/heads/%s", spec->branch);
	w->base = xasprintf("refs/heads/%s", spec->base);

	w->shared = (struct git){ .folder = spec->gitdir, .dir = spec->gitdir };
	w->checkout = (struct git){ .folder = spec->root };
	w->outer = (struct git){ .folder = worktree_path(w, "empty"),
		.dir = xasprintf("%s/worktrees/toyon-%s", spec->gitdir,
		    spec->id) };
	w->inner = (struct git){
		.folder = w->files, .inside = true, .sandbox = SANDBOX_WORK
	};
	w->bulk = w->inner;
	w->bulk.bulk = true;

	strv_split(&w->linked, disk_read(worktree_path(w, "linked")), "\n");
	return w;
}

static int
lock(const char *path, int flags)
{
	int fd = open(path, flags | O_CLOEXEC, 0600);

	if (fd == -1 || flock(fd, LOCK_EX) == -1)
		job_fail("cannot lock %s: %s", path, strerror(errno));
	return fd;
}

int
worktree_lock(const struct worktree *w)
{
	return lock(worktree_path(w, "lock"), O_RDWR | O_CREAT);
}

int
worktree_lock_project(const struct worktree *w)
{
	return lock(w->spec->gitdir, O_RDONLY | O_DIRECTORY);
}

void
worktree_confine(const struct worktree *w, const char *folder)
{
	/* Git and the files that its config includes may be anywhere. */
	confine_unveil("/", "rx");
	confine_unveil("/dev/null", "rw");
	confine_unveil(folder, "rwc");
	confine_unveil(w->spec->gitdir, "rwc");
	confine_unveil(locks_folder(), "rwc");

	/* These are often links to a larger disk. */
	confine_unveil(xasprintf("%s/objects", w->spec->gitdir), "rwc");
	confine_unveil(xasprintf("%s/lfs", w->spec->gitdir), "rwc");
	confine_files();
}

char *
worktree_path(const struct worktree *w, const char *name)
{
	return xasprintf("%s/%s", w->folder, name);
}

char *
worktree_ref(const struct worktree *w, const char *name)
{
	return xasprintf("refs/toyon/%s/%s", w->spec->id, name);
}

bool
worktree_midway(const char *git_dir)
{
	static const char *const marks[] = { "rebase-merge", "rebase-apply",
		"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD" };

	for (size_t i = 0; i < nitems(marks); i++)
		if (disk_has(git_dir, marks[i]))
			return true;
	return false;
}
