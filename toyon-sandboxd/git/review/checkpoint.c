/* The jobs that take checkpoints, list them, and go back to one. */

#include <sys/time.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/archive/shelf.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/review/checkpoint.h"
#include "toyon-sandboxd/git/review/listing.h"
#include "toyon-sandboxd/git/sides/overlooked.h"
#include "toyon-sandboxd/git/sides/place.h"
#include "toyon-sandboxd/git/sides/snapshot.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/git/sides/verbatim.h"
#include "toyon-sandboxd/jobs/answer.h"
#include "toyon-sandboxd/jobs/job.h"

static const char *
ref_of(const struct worktree *w, const char *when, const char *name)
{
	return worktree_ref(w, xasprintf("%s/%s", when, name));
}

/* A name and a commit for each: the turns in order, then the rewinds. */
static struct strv
list(const struct worktree *w)
{
	struct strv words = { 0 };

	strv_split(&words,
	    git_ask(&w->shared, "for-each-ref", "--sort=version:refname",
		"--format=%(refname:lstrip=-1) %(objectname)",
		worktree_ref(w, "before"), NULL),
	    " \n");
	return words;
}

const char *
checkpoint_require(const struct worktree *w, const char *name)
{
	const char *commit = git_commit(&w->shared, ref_of(w, "before", name));

	if (*commit == '\0')
		job_fail("there is no checkpoint %s; toyonctl checkpoints %s "
			 "lists them",
		    name, w->spec->id);
	return commit;
}

/* The checkpoint of the first turn after this one that has any, or "". */
static const char *
next_turn(const struct worktree *w, const char *number)
{
	struct strv words = list(w);

	for (size_t i = 0; i + 1 < words.n; i += 2)
		if (strtoll(words.v[i], NULL, 10) > strtoll(number, NULL, 10))
			return words.v[i + 1];
	return "";
}

const char *
checkpoint_after(const struct worktree *w, const char *number)
{
	const char *commit = git_commit(&w->shared, ref_of(w, "after", number));

	return *commit != '\0' ? commit : next_turn(w, number);
}

const char *
checkpoint_if_newest(const struct worktree *w, const char *number)
{
	const char *commit = git_commit(&w->shared, ref_of(w, "after", number));
	const char *newest = git_commit(&w->shared,
	    worktree_ref(w, "measured"));

	return strcmp(commit, newest) == 0 ? commit : "";
}

/*
 * Git reads again each file that is as new as the index, as the last second's
 * worth of a checkout is.  No snapshot mends that, since each works on a copy.
 * An index that has been written since is left alone: another git may want its
 * lock, and an edit to an overlooked file may show only by the index's time.
 */
static void
refresh_index(const struct worktree *w)
{
	const char *dir = w->private_dir;
	struct stat index = disk_stat(xasprintf("%s/index", dir));
	struct stat made = disk_stat(xasprintf("%s/info/sparse-checkout", dir));

	if (timespeccmp(&index.st_mtim, &made.st_mtim, >) ||
	    index.st_mtime >= time(NULL))
		return;
	git_try(&w->bulk, WHOLE, "update-index", "-q", "--unmerged",
	    "--ignore-submodules", "--refresh", NULL);
}

void
job_checkpoint(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);

	worktree_lock(w);
	worktree_confine(w, w->folder);

	/* A chat names the turn, and must not rewrite the past. */
	if (*checkpoint_after(w, args->v[0]) != '\0')
		job_fail("turn %s is over", args->v[0]);
	refresh_index(w);
	verbatim_keep(w, snapshot_keep(w, ref_of(w, "before", args->v[0])));
}

void
job_measure(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	const char *turn = args->v[0], *ref = worktree_ref(w, "measured");
	struct strv results = { 0 };

	worktree_lock(w);
	worktree_confine(w, w->folder);
	if (shelf_holds(w))
		return;

	if (*turn != '\0' && *checkpoint_after(w, turn) == '\0')
		ref = ref_of(w, "after", turn);
	listing_measure(w, snapshot_keep(w, ref), &results);
	job_done(strv_list(&results), -1);
}

void
job_checkpoints(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	json_t *all = json_array();
	struct strv words;

	worktree_confine(w, w->folder);
	words = list(w);
	for (size_t i = 0; i + 1 < words.n; i += 2)
		json_array_append_new(all,
		    json_pack("{so ss so}", "name", json_text(words.v[i]),
			"before", *words.v[i] == 'r' ? "rewind" : "turn",
			"commit", json_text(words.v[i + 1])));
	answer_json(w->folder, all, NULL);
}

static long long
count_rewinds(const struct worktree *w)
{
	struct strv words = list(w);

	if (words.n < 2 || *words.v[words.n - 2] != 'r')
		return 0;
	return strtoll(words.v[words.n - 2] + 1, NULL, 10);
}

/* The commit that was HEAD when a snapshot was taken. */
static const char *
head_of(const struct worktree *w, const char *snapshot)
{
	if (!history_is_stand_in(&w->shared, snapshot))
		return snapshot;
	return git_commit(&w->shared, xasprintf("%s^", snapshot));
}

/*
 * If the branch has taken in more of the base since, or has landed, then old
 * files on top of it would undo what the base gained.
 */
static bool
head_must_follow(const struct worktree *w, const char *now, const char *then)
{
	const char *base = git_commit(&w->shared, w->base);
	struct strv forks_now = { 0 }, forks_then = { 0 };

	history_forks(&w->shared, base, now, &forks_now);
	history_forks(&w->shared, base, then, &forks_then);
	return !strv_equal(&forks_now, &forks_then);
}

static void
require_at_rest(const struct worktree *w)
{
	if (worktree_midway(w->private_dir) || worktree_midway(w->outer.dir))
		job_fail("a merge or a rebase is half done in the worktree; "
			 "finish it or abort it first");
	if (disk_has(w->private_dir, "index.lock"))
		job_fail("git is at work in the worktree; if it is not, remove "
			 "%s/index.lock",
		    w->private_dir);
}

void
job_rewind(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	const char *name = args->v[0], *target, *undo, *present, *head = "";
	struct strv results = { 0 }, notes;
	long long rewinds;

	worktree_lock(w);
	worktree_confine(w, w->folder);
	rewinds = count_rewinds(w);
	if (strcmp(name, "undo") == 0 && rewinds == 0)
		job_fail("there has been no rewind to undo");
	if (strcmp(name, "undo") == 0)
		name = xasprintf("r%lld", rewinds);
	target = checkpoint_require(w, name);

	sync_worktree(w);
	require_at_rest(w);
	undo = xasprintf("r%lld", rewinds + 1);
	present = snapshot_keep(w, ref_of(w, "before", undo));
	verbatim_keep(w, present);

	place_files(w, present, target);
	notes = w->notes;
	w->notes = (struct strv){ 0 };
	if (head_must_follow(w, present, target) &&
	    *(head = head_of(w, target)) != '\0') {
		place_head(w, head_of(w, present), head);
		sync_worktree(w);
	}

	listing_measure(w, snapshot_keep(w, worktree_ref(w, "measured")),
	    &results);
	strv_extend(&results, ARGV(undo, head));
	strv_extend(&results, strv_list(&notes));
	job_done(strv_list(&results), -1);
}
