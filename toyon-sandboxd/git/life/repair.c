/*
 * Making again what was deleted of a worktree.  What is left of a part is set
 * aside, never deleted.  The marks "refilling" and "remaking" keep a repair
 * that was cut short from passing for a whole worktree.
 */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/life/create.h"
#include "toyon-sandboxd/git/life/intact.h"
#include "toyon-sandboxd/git/life/repair.h"
#include "toyon-sandboxd/git/sides/outer.h"
#include "toyon-sandboxd/git/sides/place.h"
#include "toyon-sandboxd/git/sides/settings.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/job.h"

static void
move(const char *from, const char *to)
{
	if (rename(from, to) == -1 && errno != ENOENT)
		job_fail("cannot move %s to %s: %s", from, to, strerror(errno));
}

static void
set_aside(const struct worktree *w, const char *name)
{
	move(worktree_path(w, name),
	    worktree_path(w, xasprintf("displaced-%08x", arc4random())));
}

static const char *
own_commit(const struct worktree *w, const char *name)
{
	return git_commit(&w->shared, worktree_ref(w, name));
}

static void
rejoin(struct worktree *w)
{
	const char *tip = git_commit(&w->shared, w->branch);

	outer_recreate(w);
	settings_refresh(w);
	changes_stage(&w->outer, changes_between(&w->shared, "", tip));
	outer_flag_gitlinks(&w->outer);
}

/* From the commit that the protected paths come from, which no agent chose. */
static const char *
make_private(struct worktree *w)
{
	const char *start = own_commit(w, "base");

	for (const char *const *name =
		 ARGV("handed", "shallow", "hooked", "modules");
	     *name != NULL; name++)
		disk_remove(worktree_path(w, *name));
	set_aside(w, "git");
	settings_refresh(w);
	create_private(w, start);
	w->inner.sandbox = w->bulk.sandbox = SANDBOX_WORK;
	return start;
}

static void
catch_up(const struct worktree *w, const char *start)
{
	const char *last = own_commit(w, "last");

	if (*last != '\0' && strcmp(last, start) != 0)
		place_head(w, start, last);
}

/* The newest snapshot of uncommitted work on top of HEAD, or HEAD. */
static const char *
latest_work(const struct worktree *w)
{
	const char *head = git_commit(&w->shared, w->branch), *found;

	for (const char *const *name = ARGV("measured", "shown", "archive");
	     *name != NULL; name++) {
		found = own_commit(w, *name);
		if (*found != '\0' &&
		    (strcmp(found, head) == 0 ||
			strcmp(git_commit(&w->shared, xasprintf("%s^", found)),
			    head) == 0))
			return found;
	}
	return head;
}

/*
 * The checkout may write the protected paths, so it must not obey the agent's
 * git directory.  That waits beside, with the record of what it was handed.
 */
static void
refill(struct worktree *w)
{
	const char *mark = worktree_path(w, "refilling"), *start;
	const char *waiting = worktree_path(w, "git-waiting");

	if (!disk_has(w->folder, "refilling"))
		disk_write(mark,
		    xasprintf("\n%s", disk_read(worktree_path(w, "handed"))));
	if (disk_has(w->private_dir, "HEAD") &&
	    !disk_has(w->folder, "git-waiting") &&
	    !disk_has(w->folder, "remaking"))
		move(w->private_dir, waiting);

	set_aside(w, "files");
	create_folders(w);
	disk_write(worktree_path(w, "remaking"), "\n");
	start = make_private(w);
	if (disk_has(w->folder, "git-waiting")) {
		disk_discard(w->private_dir);
		disk_write(worktree_path(w, "handed"), disk_read(mark) + 1);
		disk_remove(worktree_path(w, "remaking"));
		move(waiting, w->private_dir);
	} else
		catch_up(w, start);
	disk_remove(worktree_path(w, "remaking"));

	sync_worktree(w);
	place_files(w, start, latest_work(w));
	disk_remove(mark);
	strv_add(&w->notes,
	    "The worktree's folder had gone, and was made again from what was "
	    "last saved. Later edits, and files that git ignores, are not in "
	    "it.");
}

static void
remake(struct worktree *w)
{
	disk_write(worktree_path(w, "remaking"), "\n");
	w->files_stay = true;
	catch_up(w, make_private(w));
	disk_remove(worktree_path(w, "remaking"));
	sync_worktree(w);
	strv_add(&w->notes,
	    "The worktree's git directory had gone, and was made again from "
	    "its branch. The files are as they were; stashes, and what was "
	    "staged, are not known any more.");
}

bool
repair(struct worktree *w)
{
	bool empty = !disk_has(w->folder, "files") ||
	    disk_has(w->folder, "refilling");
	bool bare = !disk_has(w->private_dir, "HEAD") ||
	    disk_has(w->folder, "remaking");
	bool adrift = !disk_has(w->outer.dir, "HEAD");

	if (!empty && !bare && !adrift)
		return false;
	job_stop_sandboxes();
	disk_mkdirs(worktree_path(w, "etc"));
	disk_mkdirs(w->outer.folder);
	disk_write(worktree_path(w, "project"), w->spec->root);

	if (adrift)
		rejoin(w);
	if (empty)
		refill(w);
	else if (bare)
		remake(w);
	else
		strv_add(&w->notes,
		    "The repository had lost the worktree, and has it again.");
	return empty;
}

void
job_repair(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	struct strv results = { 0 };

	if (intact_fault(spec, NEED_ALL) == NULL)
		job_fail("%s is not archived, and lacks nothing", spec->id);

	/* Another job may hold the lock while it waits for a command. */
	job_stop_sandboxes();
	disk_mkdirs(w->folder);
	worktree_lock(w);
	worktree_confine(w, w->folder);

	strv_add(&results, repair(w) ? "refilled" : "");
	strv_extend(&results, strv_list(&w->notes));
	job_done(strv_list(&results), -1);
}
