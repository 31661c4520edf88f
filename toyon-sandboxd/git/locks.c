/* Clearing the lock files of a git that was killed. */

#include <sys/file.h>
#include <sys/stat.h>

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/locks.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"

/*
 * An editor's library is no git process, but holds a lock for less than this.
 */
#define STANDING_MS 1000

/* By this age a lock that may be a running git's is left for another time. */
#define PATIENCE_MS 4000
#define LOOK_AGAIN_MS 50

/* A git that holds a lock for long takes it soon.  Pagers stay for days. */
#define TAKEN_WITHIN_MS 60000

#define TICK_MS 30    /* the coarseness of the clocks that are compared */
#define PULSE_MS 3000 /* from a record's last pulse to the latest death */
#define DEPTH_MAX 16

#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_CLOEXEC)

/* When the git lived, in milliseconds since 1970. */
struct span {
	int64_t from, to;

	/* Its id, if any program in its sandboxes may be the git. */
	const char *worktree;
};

static struct {
	unsigned depth;
	char *path;
	int fd; /* locked, which shows that this job is alive */
	sigset_t mask;
} own = { .fd = -1 };

static const char *project;

static int64_t
milliseconds(struct timespec time)
{
	return time.tv_sec * INT64_C(1000) + time.tv_nsec / 1000000;
}

static int64_t
age_of(const struct stat *st)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return milliseconds(now) - milliseconds(st->st_ctim);
}

static bool
is_unchanged(int folder, const char *name, const struct stat *before)
{
	struct stat st;

	return fstatat(folder, name, &st, AT_SYMLINK_NOFOLLOW) == 0 &&
	    st.st_ino == before->st_ino &&
	    milliseconds(st.st_ctim) == milliseconds(before->st_ctim);
}

static bool
library_holds(int folder, const char *name, const struct stat *st,
    struct span span)
{
	return locks_is_open(folder, name) ||
	    (span.worktree != NULL &&
		locks_java_runs(span.worktree, age_of(st) - TICK_MS));
}

/* Returns false if the lock is left, and may be a dead git's all the same. */
static bool
clear_lock(int folder, const char *name, const struct stat *st,
    struct span span)
{
	for (int waited = 0;; waited += LOOK_AGAIN_MS) {
		int64_t age = age_of(st);
		bool dead = age >= STANDING_MS &&
		    !locks_git_runs(age - TICK_MS, age + TAKEN_WITHIN_MS);

		if (!is_unchanged(folder, name, st))
			return true;
		if (dead)
			return !library_holds(folder, name, st, span) &&
			    is_unchanged(folder, name, st) &&
			    unlinkat(folder, name, 0) == 0;
		if (age >= PATIENCE_MS || waited >= PATIENCE_MS)
			return false;
		poll(NULL, 0, LOOK_AGAIN_MS);
	}
}

/* Git will not write packed-refs.new while there is one. */
static bool
is_lock(const char *name, const struct stat *st, struct span span)
{
	return (text_ends(name, ".lock") ||
		   strcmp(name, "packed-refs.new") == 0) &&
	    S_ISREG(st->st_mode) && milliseconds(st->st_ctim) >= span.from &&
	    milliseconds(st->st_ctim) <= span.to;
}

static bool
may_hold_locks(const char *name, int depth)
{
	if (depth > 0)
		return depth < DEPTH_MAX && *name != '.';
	return strcmp(name, "refs") == 0 || strcmp(name, "reftable") == 0 ||
	    strcmp(name, "worktrees") == 0;
}

/* Takes the folder, and follows no link.  Returns as clear_lock does. */
static bool
clear_folder(int folder, int depth, struct span span)
{
	DIR *dir = folder != -1 ? fdopendir(folder) : NULL;
	bool clear = true;
	struct stat st;

	if (dir == NULL) {
		fd_close(&folder);
		return true;
	}
	for (struct dirent *e; (e = readdir(dir)) != NULL;) {
		if (fstatat(folder, e->d_name, &st, AT_SYMLINK_NOFOLLOW) == -1)
			continue;
		if (is_lock(e->d_name, &st, span))
			clear &= clear_lock(folder, e->d_name, &st, span);
		else if (S_ISDIR(st.st_mode) &&
		    may_hold_locks(e->d_name, depth))
			clear &= clear_folder(openat(folder, e->d_name,
						  FOLDER_FLAGS | O_NOFOLLOW),
			    depth + 1, span);
	}
	closedir(dir);
	return clear;
}

/* Its text is the time of its making, a space and the git directory. */
static void
clear_record(const char *path, const char *within)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct span span = { 0 };
	struct stat st;
	char *dir;

	if (fd != -1 && flock(fd, LOCK_EX | LOCK_NB) == 0 &&
	    fstat(fd, &st) == 0) {
		span.from = strtoll(disk_read(path), &dir, 10);
		span.to = milliseconds(st.st_mtim) + PULSE_MS;
		if (*dir++ != ' ' ||
		    ((within == NULL || path_within(dir, within)) &&
			clear_folder(open(dir, FOLDER_FLAGS), 0, span)))
			unlink(path);
	}
	fd_close(&fd);
}

/* Returns the folder, locked: no other job clears or makes a record. */
static int
clear_records(const char *within)
{
	int folder = open(locks_folder(), FOLDER_FLAGS);
	struct strv paths = { 0 };

	if (folder != -1 && flock(folder, LOCK_EX) == 0)
		look_list(locks_folder(), &paths);
	STRV_FOREACH(path, &paths)
		clear_record(path, within);
	strv_free(&paths);
	return folder;
}

void
locks_init(const char *git_dir)
{
	project = git_dir;
}

const char *
locks_folder(void)
{
	static char *path;

	if (path == NULL)
		mkdir(path = home_path("locking"), 0700);
	return path;
}

/*
 * On a full disk there is no record, so that removing a worktree still works.
 */
void
locks_begin(const char *git_dir, bool lengthy)
{
	struct stat st;
	sigset_t stop;
	int folder;

	if (own.depth++ > 0)
		return;

	if (git_dir == NULL ||
	    path_within(git_dir, xasprintf("%s/worktrees", project)))
		git_dir = project;
	folder = clear_records(git_dir);
	sigemptyset(&stop);
	if (!lengthy)
		sigaddset(&stop, SIGTERM);
	sigprocmask(SIG_BLOCK, &stop, &own.mask);

	own.path = xasprintf("%s/XXXXXXXX", locks_folder());
	own.fd = mkostemp(own.path, O_CLOEXEC);
	if (own.fd != -1 && flock(own.fd, LOCK_EX) == 0 &&
	    fstat(own.fd, &st) == 0) {
		const char *text = xasprintf("%lld %s",
		    (long long)milliseconds(st.st_ctim), git_dir);

		file_write_fd(own.fd, text, strlen(text));
	}
	fd_close(&folder);
}

void
locks_pulse(void)
{
	futimens(own.fd, NULL);
}

void
locks_end(void)
{
	if (--own.depth > 0)
		return;
	if (own.fd != -1)
		unlink(own.path);
	fd_close(&own.fd);
	sigprocmask(SIG_SETMASK, &own.mask, NULL);
}

void
locks_clear_all(void)
{
	int folder = clear_records(NULL);

	fd_close(&folder);
}

void
locks_clear_private(const char *id)
{
	clear_folder(open(home_path("worktrees/%s/git", id),
			 FOLDER_FLAGS | O_NOFOLLOW),
	    0, (struct span){ 0, INT64_MAX, id });
}

/* It is not confined, as it knows the repositories only by their records. */
void
job_unlock(const struct spec *spec, const struct strv *args)
{
	locks_clear_all();
	locks_clear_private(spec->id);
}
