/* The job that carries out a landing's order. */

#include <sys/wait.h>

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "lib/system/process.h"
#include "lib/terms/order.h"
#include "toyon-sandboxd/git/base.h"
#include "toyon-sandboxd/git/land/forge.h"
#include "toyon-sandboxd/git/land/remote.h"
#include "toyon-sandboxd/git/room.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/git/sides/modules.h"
#include "toyon-sandboxd/git/sides/place.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/job.h"

/*
 * The rest runs in a process that no signal to Toyon reaches.  It has the
 * locks, so a second try waits for it.
 */
static void
shield(void)
{
	int status;
	pid_t pid;

	signal(SIGTERM, SIG_IGN);
	if ((pid = fork()) == -1)
		job_fail("cannot start the landing: %s", strerror(errno));
	if (pid == 0) {
		setsid();
		return;
	}

	while (waitpid(pid, &status, 0) == -1)
		if (errno != EINTR)
			_exit(1);
	_exit(process_exit_code(status));
}

/* What a base has dropped would come back with the work, unseen. */
static _Noreturn void
moved(const struct worktree *w, char *const *order)
{
	if (!git_contains(&w->shared, git_commit(&w->shared, w->base),
		order[ORDER_FROM]))
		job_fail("nothing landed: %s was rewritten meanwhile; look at "
			 "the diff again",
		    w->spec->base);
	job_done(ARGV("moved"), -1);
}

static _Noreturn void
done(const struct worktree *w, const char *from, const char *head,
    const char *state, const char *detail)
{
	struct strv results = { 0 };

	strv_extend(&results, ARGV(state, head, detail));
	guarded_call_out(w, changes_between(&w->shared, from, head), &results);
	job_done(strv_list(&results), -1);
}

static _Noreturn void
propose(const struct worktree *w, char *const *order)
{
	const struct remote remote = remote_find(w);
	const char *head = order[ORDER_HEAD];
	const char *fork = git_try(&w->shared, "merge-base", w->base, head,
	    NULL);

	if (!remote_push(w, &remote, w->branch, order[ORDER_SEEN], head))
		moved(w, order);
	git_ask(&w->shared, "update-ref", worktree_ref(w, "pushed"), head,
	    NULL);
	done(w, fork != NULL ? fork : "", head, "proposed",
	    forge_propose(w, remote.base, order[ORDER_MESSAGE]));
}

/* The remote goes first, as it cannot be taken back; so the base is tried. */
static void
push(const struct worktree *w, char *const *order)
{
	const struct remote remote = remote_find(w);
	const char *from = order[ORDER_FROM], *head = order[ORDER_HEAD];
	const char *why = base_obstacle(w, from, head);

	if (why != NULL)
		job_fail("nothing landed, because %s", why);
	if (!remote_push(w, &remote, remote.base, order[ORDER_SEEN], head))
		moved(w, order);
	if ((why = base_advance(w, from, head)) != NULL)
		job_fail("the work is on %s, but not yet here, because %s; git "
			 "pull brings it",
		    remote.name, why);
}

static void
move_base(const struct worktree *w, char *const *order, bool resumed)
{
	const char *from = order[ORDER_FROM], *head = order[ORDER_HEAD], *why;
	const char *base = git_commit(&w->shared, w->base);

	if (git_contains(&w->shared, base, head))
		return;
	if (strcmp(base, from) != 0)
		moved(w, order);
	if (resumed)
		base_take_stock(w, from, head);
	else
		base_spare_deletions(w, from, head);
	room_require(w, base_find_checkout(w, w->base), from, head);

	if (strcmp(order[ORDER_ROUTE], "push") == 0)
		push(w, order);
	else if ((why = base_advance(w, from, head)) != NULL) {
		if (strcmp(git_commit(&w->shared, w->base), from) != 0)
			moved(w, order);
		job_fail("nothing landed, because %s", why);
	}
}

/*
 * After a squash or a rebase the base has other commits than the branch, which
 * moves to them with whatever has been done since.  Returns whether it could.
 */
static bool
follow(const struct worktree *w, const char *work, const char *head)
{
	const char *tip = git_commit(&w->shared, w->branch), *path;

	if (git_contains(&w->shared, head, work) ||
	    git_contains(&w->shared, tip, head))
		return true;
	if (worktree_midway(w->private_dir) ||
	    strcmp(git_head(&w->inner), w->branch) != 0)
		return false;
	if ((path = place_find_ignored(w, work, head)) != NULL)
		job_fail("the ignored file %s is in the way", path);

	if (strcmp(git_commit(&w->inner, "HEAD"), work) == 0)
		return git_try(&w->bulk, "reset", "--quiet", "--keep", head,
			   NULL) != NULL;
	if (!git_contains(&w->shared, tip, work))
		return false;
	if (git_try(&w->bulk, "rebase", "--quiet", "--no-autostash", "--onto",
		head, work, NULL) != NULL)
		return true;
	git_try(&w->bulk, "rebase", "--abort", NULL);
	return false;
}

/* Unconfined: the checkout may be anywhere, and so may what pushing needs. */
void
job_publish(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	char *const *order = args->v;
	const char *checkout;
	int lock;

	worktree_lock(w);
	shield();
	if (strcmp(order[ORDER_ROUTE], "pr") == 0)
		propose(w, order);

	lock = worktree_lock_project(w);
	move_base(w, order, args->n > ORDER_COUNT);
	checkout = base_find_checkout(w, w->base);
	close(lock);
	done(w, order[ORDER_FROM], order[ORDER_HEAD], "landed",
	    checkout != NULL ? checkout : "");
}

void
job_follow(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);

	worktree_lock(w);
	worktree_confine(w, w->folder);
	sync_worktree(w);
	if (!follow(w, git_id(args->v[0]), git_id(args->v[1])))
		job_fail("newer work is in the way");
	modules_follow(w, args->v[0], args->v[1]);
	sync_worktree(w);
}
