/*
 * Landing.  A project's landings take turns, so that each is checked once.  The
 * task's argument "reply" gathers the answer as the steps go by.
 */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/order.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

/* Other landings wait their turn, but the user's own commits do not. */
#define ATTEMPTS_MAX 3

/* Where things are in the results of the jobs "land" and "publish". */
#define CHECK_CODE 2
#define ORDER_FIRST 4
#define CALLOUTS_FIRST 3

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
	SURVEY_IF_ASLEEP, branch_require_rest, preview, review_relay, NULL };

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
	    "toyonctl check --fix %s hands it to the agent",
	    t->worktree->id);
}

/* Once the order is stored, it is carried out whatever becomes of Toyon. */
static enum step
decide(struct task *t)
{
	static step_fn *const failing[] = { chat_flush, refuse_failed, NULL };
	struct worktree *w = t->worktree;
	const char *why;

	if (*task_result(t, CHECK_CODE) != '\0') {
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

/* These are the dispatcher's and the engine's words for a job that died. */
static bool
was_cut_short(const char *error)
{
	return text_starts(error, "publish was cut short") ||
	    text_starts(error, SANDBOXD_LOST);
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

static json_t *
reply_of(const struct task *t)
{
	return json_object_get(t->args, "reply");
}

static enum step
follow(struct task *t)
{
	const json_t *reply = reply_of(t);

	task_tolerate(t);
	return sandboxd_job(t, "follow",
	    ARGV(json_get_string(reply, "commit"),
		json_get_string(reply, "head")));
}

/* The work has landed, so from here on a failure is only a warning. */
static void
warn(struct task *t, json_t *text)
{
	chat_note(t->worktree, "%s", json_string_value(text));
	json_array_append_new(json_object_get(reply_of(t), "warnings"), text);
}

static enum step
close_order(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (t->error != NULL)
		warn(t,
		    json_sprintf("The worktree could not move to what landed "
				 "(%s); run toyonctl sync %s.",
			t->error, w->id));
	strv_free(&t->worktree->landing.order);
	unfinished_begin(t, DOING_AFTER_LAND);

	t->mark = 0;
	if (w->project->settings.after_land.count > 0 &&
	    strcmp(or_empty(api_text(t, "checkout")), w->project->root) != 0) {
		warn(t,
		    json_sprintf("afterLand did not run, because the main "
				 "checkout is not on %s.",
			w->base));
		t->mark = UINT64_MAX;
	}
	return STEP_NEXT;
}

/* Runs again for each command.  The argument "ran" is the last one. */
static enum step
after_land(struct task *t)
{
	const struct setting_commands *all =
	    &t->worktree->project->settings.after_land;
	const struct setting_command *c;
	const char *ran = api_text(t, "ran");
	enum step next;
	char *why;

	if (ran != NULL &&
	    (t->error != NULL || strcmp(task_result(t, 0), "0") != 0)) {
		char *text = xasprintf("afterLand stopped at %s: %s%s\n%s", ran,
		    t->error != NULL ? t->error : "exit code ",
		    task_result(t, 0), task_result(t, 1));

		warn(t, json_text(text));
		free(text);
		return STEP_NEXT;
	}
	if (t->mark >= all->count)
		return STEP_NEXT;

	c = &all->list[t->mark];
	if (c->unsandboxed &&
	    (why = policy_forbids(&managed, POLICY_UNSANDBOXED, NULL)) !=
		NULL) {
		warn(t,
		    json_sprintf("afterLand stopped before %s: %s", c->cmd,
			why));
		free(why);
		return STEP_NEXT;
	}
	task_tolerate(t);
	next = sandboxd_job(t, "after-land",
	    ARGV(c->cmd, c->unsandboxed ? "unsandboxed" : ""));
	if (t->calling) {
		json_object_set_new(t->args, "ran", json_text(c->cmd));
		t->mark++;
		task_repeat(t);
	}
	return next;
}

/* What landed may have changed them. */
static enum step
review_settings(struct task *t)
{
	approval_review_soon(t->worktree->project);
	return STEP_NEXT;
}

static enum step
flush_rows(struct task *t)
{
	task_tolerate(t);
	return chat_flush(t);
}

static enum step
announce(struct task *t)
{
	static step_fn *const landed[] = { follow, task_once_more, close_order,
		after_land, review_settings, review_measure,
		variants_archive_rest, flush_rows, branch_reply, NULL };
	static step_fn *const proposed[] = { variants_archive_rest, flush_rows,
		branch_reply, NULL };
	struct worktree *w = t->worktree;
	char *const *order = w->landing.order.v;
	json_t *reply = json_pack("{so ss so so so s[] sn}", "commit",
	    json_text(order[ORDER_WORK]), "base", w->base, "route",
	    json_text(order[ORDER_ROUTE]), "head", json_text(task_result(t, 1)),
	    "callouts", task_results_from(t, CALLOUTS_FIRST), "warnings", "pr");

	json_object_set_new(t->args, "reply", reply);
	if (strcmp(task_result(t, 0), "landed") == 0) {
		json_object_set_new(t->args, "checkout",
		    json_text(task_result(t, 2)));
		chat_note(w, "Landed %.12s on %s.", order[ORDER_WORK], w->base);
		return task_continue(t, landed);
	}

	strv_free(&w->landing.order);
	w->unfinished.doing = DOING_NOTHING;
	json_object_set_new(reply, "pr",
	    landing_note_pull(w, task_result(t, 2)));
	chat_note(w, "Pushed %.12s for review: %s", task_result(t, 1),
	    or_empty(json_get_string(w->landing.pull, "url")));
	return task_continue(t, proposed);
}

static enum step
conclude(struct task *t)
{
	if (t->error == NULL && strcmp(task_result(t, 0), "moved") == 0)
		return try_again(t);
	if (t->error == NULL)
		return announce(t);

	if (!was_cut_short(t->error))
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
