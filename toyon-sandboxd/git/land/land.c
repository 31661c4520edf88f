/* The jobs that show what a landing would do, and get one ready. */

#include <string.h>

#include "lib/terms/order.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/base.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/land/commit.h"
#include "toyon-sandboxd/git/land/forge.h"
#include "toyon-sandboxd/git/land/method.h"
#include "toyon-sandboxd/git/land/remote.h"
#include "toyon-sandboxd/git/land/trial.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/git/sides/handin.h"
#include "toyon-sandboxd/git/sides/hooks.h"
#include "toyon-sandboxd/git/sides/lfs.h"
#include "toyon-sandboxd/git/sides/modules.h"
#include "toyon-sandboxd/git/sides/snapshot.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/answer.h"
#include "toyon-sandboxd/jobs/job.h"

#define ADDED_MAX 1000

enum argument {
	ARG_ROUTE,
	ARG_METHOD,
	ARG_CHECK,
	ARG_SHOWN,
	ARG_MESSAGE,
	ARG_TITLE,
	ARG_HOW /* "tidy", "again" or "" */
};

struct landing {
	struct worktree *w;
	char *const *args;
	struct joining join;
	const char *from, *head;

	/* Unless the route is merge. */
	struct remote remote;
	const char *ref, *seen;
};

static bool
same(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

static struct merge
merge_onto(const struct worktree *w, const char *onto, const char *work)
{
	if (git_contains(&w->shared, work, onto))
		return (struct merge){ git_tree(&w->shared, work), true };
	return history_merge(&w->checkout, onto, work);
}

/*
 * Whether work would do to the base what was shown.  The same tree on a later
 * fork would not: it undoes all that the base gained in between.
 */
static bool
is_as_shown(const struct worktree *w, const char *shown, const char *work)
{
	const struct git *git = &w->shared;
	const char *base = git_commit(git, w->base);
	struct strv then = { 0 }, now = { 0 };

	history_forks(git, base, shown, &then);
	history_forks(git, base, work, &now);
	return strv_equal(&then, &now) &&
	    strcmp(git_tree(git, shown), git_tree(git, work)) == 0;
}

static bool
has_changed(const struct worktree *w, const char *name, const char *work)
{
	const char *shown;

	if (*name == '\0')
		return false;
	shown = git_commit(&w->shared, name);
	return *shown == '\0' || !is_as_shown(w, shown, work);
}

static json_t *
describe(const struct worktree *w, const char *shown, const char *work)
{
	const char *base = git_commit(&w->shared, w->base);
	struct merge merge = merge_onto(w, base, work);
	const struct change *changes = changes_between(&w->shared, base,
	    merge.tree);
	struct strv callouts = { 0 }, added = { 0 };
	json_int_t files = 0, count = 0;

	guarded_call_out(w, changes, &callouts);
	for (const struct change *c = changes; c != NULL; c = c->next, files++)
		if (c->from.mode == ENTRY_ABSENT && count++ < ADDED_MAX)
			strv_add(&added, c->path);

	return json_pack("{ss sb sI so sI so so sb}", "commit", work, "changed",
	    has_changed(w, shown, work), "files", files, "added",
	    json_texts(&added), "addedCount", count, "callouts",
	    json_texts(&callouts), "conflicts", json_texts(&merge.conflicts),
	    "merging", disk_has(w->private_dir, "MERGE_HEAD"));
}

void
job_landing(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	const char *work;
	json_t *plan;

	worktree_lock(w);
	worktree_confine(w, w->folder);
	sync_worktree(w);
	work = snapshot_take(w);
	git_ask(&w->shared, "update-ref", worktree_ref(w, "landing"), work,
	    NULL);

	plan = describe(w, args->v[ARG_SHOWN], work);
	json_object_update_new(plan,
	    json_pack("{so ss ss so}", "base", json_text(spec->base), "route",
		args->v[ARG_ROUTE], "method", args->v[ARG_METHOD], "check",
		json_text(*args->v[ARG_CHECK] ? args->v[ARG_CHECK] : NULL)));
	answer_json(w->folder, plan, NULL);
}

static const char *
find_shown(const struct worktree *w, const char *name)
{
	const char *shown = git_commit(&w->shared, name);

	if (*shown == '\0')
		job_fail("%s is no commit that was shown; look at the diff "
			 "again",
		    name);
	if (!is_as_shown(w, shown, snapshot_take(w)))
		job_fail("the work has changed since %.12s was shown; look at "
			 "the diff again",
		    shown);
	return shown;
}

/* Whether work is one commit on what was shown, with only plain edits to it. */
static bool
is_tidied(const struct worktree *w, const char *before, const char *shown,
    const char *work)
{
	const struct change *changes = changes_between(&w->shared, shown, work);
	struct strv callouts = { 0 };

	guarded_call_out(w, changes, &callouts);
	for (const struct change *c = changes; c != NULL; c = c->next)
		if (c->from.mode == ENTRY_ABSENT)
			return false;
	return callouts.n == 0 &&
	    same(git_ask(&w->shared, "rev-parse", xasprintf("%s^@", work),
		     NULL),
		before);
}

/* From here on the work is one commit, which nothing inside can change. */
static const char *
take_work(struct worktree *w, char *const *args)
{
	const char *message =
	    args[*args[ARG_MESSAGE] ? ARG_MESSAGE : ARG_TITLE];
	const char *shown = "", *before, *work;

	if (same(args[ARG_HOW], "again"))
		return git_id(args[ARG_SHOWN]);

	commit_require_rest(w);
	if (*args[ARG_SHOWN] != '\0')
		shown = find_shown(w, args[ARG_SHOWN]);
	before = git_commit(&w->shared, w->branch);
	if (!commit_all(w, message, true))
		before = NULL;
	work = commit_bring_out(w);

	if (*shown != '\0' && !is_as_shown(w, shown, work) &&
	    !(same(args[ARG_HOW], "tidy") && before != NULL &&
		is_tidied(w, before, shown, work)))
		job_fail("the work has changed since %.12s was shown, perhaps "
			 "by a commit hook; look at the diff again",
		    shown);
	return work;
}

static void
aim_at_base(struct landing *l)
{
	const struct worktree *w = l->w;

	l->join.onto = l->from = git_commit(&w->shared, w->base);
	if (*l->from == '\0' && base_find_checkout(w, w->base) == NULL)
		job_fail("%s no longer has the branch %s; make it again",
		    w->spec->root, w->spec->base);
}

/* The base follows a remote that is ahead of it, in the same move. */
static void
aim_at_remote(struct landing *l)
{
	const struct worktree *w = l->w;

	l->remote = remote_find(w);
	l->ref = l->remote.base;
	l->seen = remote_tip(w, &l->remote, l->ref);

	if (git_contains(&w->shared, l->seen, l->from))
		l->join.onto = l->seen;
	else if (!git_contains(&w->shared, l->from, l->seen))
		job_fail("nothing landed: %s here and on %s each have commits "
			 "that the other lacks; git pull, then land again",
		    w->spec->base, l->remote.name);
	else if (*l->seen != '\0')
		job_progress("Your own unpushed commits on %s go with it.",
		    w->spec->base);
}

/* What Toyon pushed before may be replaced, but nobody else's commits. */
static void
aim_at_review(struct landing *l)
{
	const struct worktree *w = l->w;

	forge_require(w);
	l->remote = remote_find(w);
	l->ref = w->branch;
	l->seen = remote_tip(w, &l->remote, l->ref);
	l->join.onto = remote_tip(w, &l->remote, l->remote.base);
	l->join.for_review = true;

	if (*l->join.onto == '\0')
		job_fail("%s has no branch %s for a pull request; push it "
			 "first",
		    l->remote.name, w->spec->base);
	if (!git_contains(&w->shared, l->join.work, l->seen) &&
	    !same(l->seen, git_commit(&w->shared, worktree_ref(w, "pushed"))))
		job_fail("%s on %s has commits that the worktree lacks; run "
			 "git merge %s in its sandbox, then land again",
		    w->spec->branch, l->remote.name, l->seen);
	if (!git_contains(&w->shared, l->join.onto, l->from))
		job_progress("%s has unpushed commits; any that the work has "
			     "go with it.",
		    w->spec->base);
}

static void
make_head(struct landing *l)
{
	const struct worktree *w = l->w;
	const char *method = l->args[ARG_METHOD], *base = w->spec->base;
	struct joining *j = &l->join;
	struct merge merge;

	if (git_contains(&w->shared, j->onto, j->work))
		job_fail("nothing to land: %s has all of this worktree's work",
		    base);
	merge = merge_onto(w, j->onto, j->work);
	if (!merge.clean)
		job_fail(
		    "nothing landed: the work conflicts with %s in %.1000s; "
		    "%srun toyonctl sync %s, resolve that, then land again",
		    base, strv_join(&merge.conflicts, ", "),
		    same(j->onto, l->from) ? "" : "git pull, ", w->spec->id);
	j->tree = merge.tree;

	if (same(method, "merge"))
		l->head = method_merge(w, j);
	else if (same(j->tree, git_tree(&w->shared, j->onto)))
		job_fail("nothing to land: the work changes nothing in %s",
		    base);
	else if (same(method, "squash"))
		l->head = method_squash(w, j);
	else
		l->head = method_rebase(w, j);
}

/* No part of what lands may stay behind in the sandbox, or go in a git gc. */
static void
gather(const struct landing *l)
{
	const struct worktree *w = l->w;
	const struct joining *j = &l->join;

	handin_keep(w, ARGV(j->work, l->head));
	lfs_require(&w->bulk, w->private_dir, &w->shared, j->work, j->onto);
	modules_import(w, changes_between(&w->shared, j->onto, l->head));
}

static void
ask_pre_push(const struct landing *l)
{
	const char *none = xasprintf("%0*d", (int)strlen(l->head), 0);

	hooks_pre_push(l->w, l->remote.name, l->remote.url,
	    xasprintf("%s %s %s %s\n",
		l->join.for_review ? l->w->branch : l->w->base, l->head, l->ref,
		*l->seen != '\0' ? l->seen : none));
}

static _Noreturn void
give_order(const struct landing *l, const char *code, const char *output)
{
	const char *order[ORDER_COUNT + 1] = {
		[ORDER_ROUTE] = l->args[ARG_ROUTE],
		[ORDER_WORK] = l->join.work,
		[ORDER_HEAD] = l->head,
		[ORDER_FROM] = l->from,
		[ORDER_SEEN] = l->seen,
		[ORDER_MESSAGE] = l->join.for_review ?
		    method_summary(l->w, &l->join) :
		    "",
	};
	struct strv results = { 0 };

	strv_extend(&results,
	    ARGV(l->join.work, git_tree(&l->w->shared, l->join.work), code,
		output));
	strv_extend(&results, order);
	job_done(strv_list(&results), -1);
}

/* The check has the worktree's packages, which know nothing of the base's. */
static const char *
blame_packages(const struct landing *l, const char *output)
{
	const struct worktree *w = l->w;
	const char *file = history_new_packages(&w->shared, l->join.work,
	    git_commit(&w->shared, w->base));
	const char *hint;

	if (*file == '\0')
		return output;
	hint =
	    xasprintf("%s has changed %s, so this worktree may lack packages; "
		      "sync it, then land again",
		w->spec->base, file);
	job_progress("%s", hint);
	return xasprintf("%s\n[toyon] %s\n", output, hint);
}

/* Unconfined: what signing and fetching need may be anywhere. */
void
job_land(const struct spec *spec, const struct strv *args)
{
	struct landing l = { worktree_open(spec), args->v, .seen = "" };
	const char *route = args->v[ARG_ROUTE], *check = args->v[ARG_CHECK];
	struct outcome outcome = { 0, "" };
	int lock = worktree_lock(l.w);

	sync_worktree(l.w);
	l.join.work = take_work(l.w, l.args);
	l.join.message = l.args[ARG_MESSAGE];
	l.join.title = l.args[ARG_TITLE];

	aim_at_base(&l);
	if (!same(route, "merge"))
		(same(route, "pr") ? aim_at_review : aim_at_remote)(&l);
	make_head(&l);
	gather(&l);

	if (*check != '\0')
		outcome = trial_check(l.w, l.head, check, lock);
	if (outcome.code != 0)
		outcome.output = blame_packages(&l, outcome.output);
	if (outcome.code == 0 && !same(route, "merge"))
		ask_pre_push(&l);
	give_order(&l, *check != '\0' ? xasprintf("%d", outcome.code) : "",
	    outcome.output);
}
