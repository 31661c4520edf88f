/* Landing.  A project's landings take turns, so that each is checked once. */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/order.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/review/landed.h"
#include "toyond/engine/review/query.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/sweep.h"
#include "toyond/engine/worktree/worktree.h"

/* Other landings wait their turn, but the user's own commits do not. */
#define ATTEMPTS_MAX 3

/* Where things are in the results of the job "land". */
#define CHECK_CODE 2
#define ORDER_FIRST 4

static enum step
check_request(struct task *t)
{
	const char *commit = api_text(t, "commit");

	if (commit != NULL &&
	    (strlen(commit) < 7 ||
		commit[strspn(commit, "0123456789abcdef")] != '\0'))
		return task_fail(t, 400,
		    "\"%s\" is not a commit's id; toyonctl diff --json gives "
		    "it",
		    commit);

	json_object_set_new(t->args, "local", json_boolean(client_is_local(t)));
	return STEP_NEXT;
}

static const char *
or_empty(const char *text)
{
	return text != NULL ? text : "";
}

static enum step
preview(struct task *t)
{
	const struct settings *s = &t->worktree->project->settings;

	return sandboxd_job(t, "landing",
	    ARGV(settings_routes[s->route], settings_methods[s->method],
		or_empty(s->check), or_empty(api_text(t, "commit"))));
}

step_fn *const op_landing[] = { check_request, worktree_require_ready,
	SURVEY_IF_ASLEEP, branch_require_rest, preview, query_reply_json,
	NULL };

static enum step
await_turn(struct task *t)
{
	struct worktree *w = t->worktree, *other;
	const struct task *ahead;

	TAILQ_FOREACH(other, &worktrees, entry)
		if (other->project == w->project &&
		    (ahead = task_by_id(other->landing.task)) != NULL) {
			char *line = xasprintf("Waiting for %s to land; "
					       "toyonctl cancel %s stops that",
			    other->id, other->id);

			task_progress(t, line);
			free(line);
			return task_wait(t, ahead);
		}

	w->landing.task = t->id;
	xstrset(&w->landing.progress, "Joining the work to the base");
	return STEP_NEXT;
}

/* Two at once could want the same port or the same database. */
static enum step
await_check(struct task *t)
{
	struct worktree *w = t->worktree;

	return check_pending(&w->check) ? task_wait(t, w) : STEP_NEXT;
}

/* After the first attempt, "commit" is the work that it took. */
static enum step
prepare(struct task *t)
{
	const struct worktree *w = t->worktree;
	const struct settings *s = &w->project->settings;
	const char *how = api_flag(t, "tidy") ? "tidy" : "";

	json_object_set_new(t->args, "check", json_text(s->check));
	return sandboxd_job(t, "land",
	    ARGV(settings_routes[s->route], settings_methods[s->method],
		or_empty(s->check), or_empty(api_text(t, "commit")),
		or_empty(api_text(t, "message")), branch_title(w),
		t->mark > 0 ? "again" : how));
}

static enum step
refuse_failed(struct task *t)
{
	return task_fail(t, 409,
	    "nothing landed, because the check failed on what would land; "
	    "toyonctl check --fix %s hands it to the agent.  If it fails "
	    "on %s too, mend it there, or change \"check\" in the settings "
	    "(null for none); toyonctl settings shows them",
	    t->worktree->id, t->worktree->base);
}

/* Once the order is stored, it is carried out whatever becomes of Toyon. */
static enum step
decide(struct task *t)
{
	static step_fn *const failing[] = { chat_flush, refuse_failed, NULL };
	struct worktree *w = t->worktree;
	const char *why;

	if (*task_result(t, CHECK_CODE) != '\0') {
		sweep_soon(); /* of the checkout in which it ran */
		check_record(t, 0, api_text(t, "check"), true);
		if (w->check.code != 0)
			return task_continue(t, failing);
	}
	if (api_flag(t, "local") && t->client == NULL) {
		chat_note(w, "Nothing landed: toyonctl land was interrupted.");
		return STEP_END;
	}

	strv_free(&w->landing.order);
	strv_extend(&w->landing.order, strv_list(&t->results) + ORDER_FIRST);
	if ((why = worktree_save(w)) == NULL)
		return STEP_NEXT;
	strv_free(&w->landing.order);
	return task_fail(t, 500, "nothing landed: %s", why);
}

static enum step
publish(struct task *t)
{
	struct strv args = { 0 };
	enum step next;

	strv_extend(&args, strv_list(&t->worktree->landing.order));
	if (api_flag(t, "resumed"))
		strv_add(&args, "resumed");
	task_tolerate(t);
	next = sandboxd_job(t, "publish", strv_list(&args));
	strv_free(&args);
	return next;
}

static void
drop_order(struct worktree *w)
{
	strv_free(&w->landing.order);
	worktree_save(w);
}

static enum step conclude(struct task *);

static step_fn *const attempt[] = { prepare, decide, publish, conclude, NULL };
static step_fn *const resumption[] = { publish, conclude, NULL };

static enum step
try_again(struct task *t)
{
	struct worktree *w = t->worktree;

	json_object_set_new(t->args, "commit",
	    json_text(w->landing.order.v[ORDER_WORK]));
	json_object_del(t->args, "resumed");
	drop_order(w);
	if (++t->mark >= ATTEMPTS_MAX || t->client == NULL)
		return task_fail(t, 409,
		    "nothing landed, because %s moved meanwhile; land again",
		    w->base);
	task_progress(t, "The base has moved; starting over");
	return task_continue(t, attempt);
}

static enum step
conclude(struct task *t)
{
	if (t->error == NULL && strcmp(task_result(t, 0), "moved") == 0)
		return try_again(t);
	if (t->error == NULL)
		return landed_announce(t);

	if (!sandboxd_job_died(t->error))
		drop_order(t->worktree);
	else if (!api_flag(t, "resumed")) {
		json_object_set_new(t->args, "resumed", json_true());
		return task_continue(t, resumption);
	}
	return task_fail(t, 409, "%s", t->error);
}

/* An order that is still there comes first, and may be all that is asked. */
static enum step
begin(struct task *t)
{
	t->mark = 0; /* attempts so far */
	unfinished_begin(t, DOING_LAND);
	if (t->worktree->landing.order.n == 0)
		return api_flag(t, "resumed") ? STEP_END :
						task_continue(t, attempt);
	json_object_set_new(t->args, "resumed", json_true());
	return task_continue(t, resumption);
}

step_fn *const op_land[] = { check_request, worktree_require_ready, setup_await,
	await_turn, await_check, SURVEY_IF_ASLEEP, branch_require_rest, begin,
	NULL };

static void
failed(struct task *t, unsigned status, const char *why)
{
	if (t->worktree != NULL)
		chat_note(t->worktree, "A landing was cut short: %s", why);
}

void
landing_resume(struct worktree *w)
{
	static step_fn *const steps[] = { await_turn, SURVEY, begin, NULL };
	static const struct listener listener = { .failed = failed };
	struct task *t;

	if (w->landing.order.n == 0 || w->phase != PHASE_READY)
		return;
	t = task_new(steps, &listener);
	t->worktree = w;
	json_object_set_new(t->args, "resumed", json_true());
}
