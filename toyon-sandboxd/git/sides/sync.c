/* Keeping the two sides of a worktree in step. */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/locks.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/git/sides/handin.h"
#include "toyon-sandboxd/git/sides/import.h"
#include "toyon-sandboxd/git/sides/lfs.h"
#include "toyon-sandboxd/git/sides/outer.h"
#include "toyon-sandboxd/git/sides/overlooked.h"
#include "toyon-sandboxd/git/sides/settings.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/job.h"

/* Either side may commit again while we work. */
#define ROUNDS_MAX 3

/* Where the branch is on each side, and where both last had it. */
struct tips {
	const char *inner, *outer, *last;
};

static bool
same(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

/* Unlike rev-parse, this tells a broken repository from an absent ref. */
static const char *
read_ref(const struct git *git, const char *ref)
{
	struct strv words = { 0 };

	strv_split(&words,
	    git_ask(git, "for-each-ref", "--count=1",
		"--format=%(refname) %(objectname)", ref, NULL),
	    " ");
	return words.n == 2 && same(words.v[0], ref) ? git_id(words.v[1]) : "";
}

/* Whether the user's own git is on the branch, and at rest. */
static bool
outer_is_ready(struct worktree *w)
{
	if (worktree_midway(w->outer.dir))
		return false;
	if (same(git_head(&w->outer), w->branch))
		return true;

	strv_addf(&w->notes,
	    "Outside the sandbox, this folder was switched away from %s. "
	    "Commits are not exchanged until it is switched back.",
	    w->spec->branch);
	return false;
}

static void
bring_out(const struct worktree *w, const struct tips *tips)
{
	const char *pin = worktree_ref(w, xasprintf("keep/%s", tips->inner));

	if (*read_ref(&w->shared, pin) != '\0')
		return;
	import_commit(&w->bulk, &w->shared, tips->inner, tips->last);
	if (disk_has(w->private_dir, "lfs"))
		lfs_import(&w->bulk, w->private_dir, &w->shared, tips->inner,
		    tips->last);
}

/*
 * Both sides committed from the same files, which therefore hold the work of
 * both already.  Only the histories need joining.
 */
static const char *
join(struct worktree *w, const struct tips *tips)
{
	struct merge merge = history_merge(&w->shared, tips->inner,
	    tips->outer);

	strv_addf(&w->notes,
	    "Commits were made both in the sandbox (%.8s) and outside it "
	    "(%.8s). A merge commit now joins them.%s",
	    tips->inner, tips->outer,
	    merge.clean ? "" :
			  " They conflict, so it has the sandbox's version; "
			  "the files were left as they are.");
	return git_ask(&w->checkout, "commit-tree", "--no-gpg-sign", "-p",
	    tips->inner, "-p", tips->outer, "-m",
	    "Merge commits made outside the sandbox",
	    merge.clean ? merge.tree : git_tree(&w->shared, tips->inner), NULL);
}

/* Where both sides should be.  One that lost the branch gets it back. */
static const char *
choose_target(struct worktree *w, const struct tips *tips)
{
	if (*tips->inner == '\0')
		return *tips->outer != '\0' ? tips->outer : tips->last;
	if (*tips->outer == '\0' || same(tips->outer, tips->last))
		return tips->inner;
	if (same(tips->inner, tips->last) ||
	    git_contains(&w->shared, tips->outer, tips->inner))
		return tips->outer;
	if (git_contains(&w->shared, tips->inner, tips->outer))
		return tips->inner;
	return join(w, tips);
}

/*
 * A sandbox may drop commits of its own.  If it never had them, it is older
 * than the repository, as one from a backup is.
 */
static void
keep_unseen(struct worktree *w, const struct tips *tips, const char *target)
{
	const char *had, *name;

	if (git_contains(&w->shared, target, tips->last))
		return;
	had = git_try(&w->inner, "rev-list", "--walk-reflogs", w->branch, "--",
	    NULL);
	if (had == NULL || *had == '\0' || strstr(had, tips->last) != NULL)
		return;

	name = xasprintf("%s-%.8s", w->spec->branch, tips->last);
	git_ask(&w->shared, "update-ref", xasprintf("refs/heads/%s", name),
	    tips->last, NULL);
	strv_addf(&w->notes,
	    "%s had commits that are newer than this worktree's folder. They "
	    "are now on the branch %s.",
	    w->spec->branch, name);
}

/* The index goes first: left behind, it would undo the user's commits. */
static bool
move_inner(const struct worktree *w, const struct tips *tips, const char *to)
{
	const char *from = *tips->inner != '\0' ? tips->inner : tips->last;
	const struct change *changes = changes_between(&w->shared, from, to);

	overlooked_stage(w, changes);
	return git_try(&w->inner, "update-ref", "-m", "toyon: sync", w->branch,
		   to, tips->inner, NULL) != NULL;
}

static bool
inner_is_ready(const struct worktree *w)
{
	return !worktree_midway(w->private_dir) &&
	    !disk_has(w->private_dir, "index.lock") &&
	    same(git_head(&w->inner), w->branch);
}

/* Returns false if a side moved meanwhile. */
static bool
exchange(struct worktree *w, const struct tips *tips)
{
	bool inner_moved = *tips->inner != '\0' &&
	    !same(tips->inner, tips->last);
	bool outer_moved = *tips->outer != '\0' &&
	    !same(tips->outer, tips->last);
	const char *target;

	if (inner_moved)
		bring_out(w, tips);
	handin_keep(w, ARGV(tips->inner, tips->outer));

	if (!outer_is_ready(w) ||
	    ((outer_moved || !inner_moved) && !inner_is_ready(w))) {
		w->put_off = true;
		return true;
	}

	target = choose_target(w, tips);
	if (inner_moved)
		keep_unseen(w, tips, target);
	if (!same(target, tips->inner) && !move_inner(w, tips, target))
		return false;
	return outer_move(w, tips->outer, target);
}

/* Returns whether either side had moved. */
static bool
sync_branch(struct worktree *w)
{
	for (int round = 0; round < ROUNDS_MAX; round++) {
		struct tips tips = { .inner = read_ref(&w->inner, w->branch),
			.outer = read_ref(&w->shared, w->branch),
			.last = read_ref(&w->shared, worktree_ref(w, "last")) };

		if (same(tips.inner, tips.last) && same(tips.outer, tips.last))
			return round > 0;
		if (exchange(w, &tips))
			break;
	}
	return true;
}

static void
touch(const char *path)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	if (fd == -1 || futimens(fd, NULL) == -1)
		job_fail("cannot write %s: %s", path, strerror(errno));
	close(fd);
}

void
sync_mark_start(const struct worktree *w)
{
	touch(worktree_path(w, "synced"));
}

/* Git moves a ref by replacing its file, which then has the present time. */
void
sync_mark_branch(const struct worktree *w)
{
	const struct timespec never[] = { { 0, UTIME_OMIT }, { 0 } };

	utimensat(AT_FDCWD, xasprintf("%s/%s", w->spec->gitdir, w->branch),
	    never, AT_SYMLINK_NOFOLLOW);
	utimensat(AT_FDCWD, xasprintf("%s/HEAD", w->outer.dir), never,
	    AT_SYMLINK_NOFOLLOW);
}

/* Any job may come upon a note.  One that the last sync had too is no news. */
static void
store_notes(struct worktree *w)
{
	const char *noted = worktree_path(w, "noted");
	const char *unsaid = worktree_path(w, "unsaid");
	const char *before = disk_read(noted);
	struct strv news = { 0 };

	strv_split(&news, disk_read(unsaid), "\n");
	STRV_FOREACH(note, &w->notes)
		if (strstr(before, note) == NULL)
			strv_add_once(&news, note);

	disk_write(unsaid, strv_join(&news, "\n"));
	disk_write(noted, strv_join(&w->notes, "\n"));
	strv_free(&w->notes);
}

void
sync_worktree(struct worktree *w)
{
	const char *begun = worktree_path(w, "syncing");
	const char *done = worktree_path(w, "synced");
	bool refs_moved, branch_moved;

	/* Until it has ended, a command must still wait for one. */
	touch(begun);
	settings_refresh(w);
	outer_finish_move(w);
	branch_moved = sync_branch(w);
	refs_moved = handin_refs(w);
	if (refs_moved || branch_moved)
		guarded_refresh(w, git_commit(&w->shared, w->base),
		    git_commit(&w->shared, w->branch));
	store_notes(w);

	if (rename(begun, done) == -1)
		job_fail("cannot write %s: %s", done, strerror(errno));

	/* No ref need move when the obstacle goes, so the next command asks. */
	if (w->put_off)
		disk_remove(done);
}

void
job_sync(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	const char *unsaid = worktree_path(w, "unsaid");
	struct strv news = { 0 };

	worktree_lock(w);
	worktree_confine(w, w->folder);
	if (args->n > 0)
		locks_clear_private(spec->id);
	sync_worktree(w);

	strv_split(&news, disk_read(unsaid), "\n");
	disk_write(unsaid, "");
	job_done(strv_list(&news), -1);
}
