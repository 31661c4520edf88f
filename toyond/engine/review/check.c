/* The project's check. */

#include <stdlib.h>

#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/worktree.h"

static void
set(struct check *c, const char *command, const char *commit, const char *tree,
    const char *output)
{
	xstrset(&c->command, command);
	xstrset(&c->commit, commit);
	xstrset(&c->tree, tree);
	xstrset(&c->output, output);
}

void
check_load(struct check *c, json_t *record)
{
	const char *command, *commit, *tree, *output;
	json_int_t time;
	int landing;

	if (json_unpack(record, "{ss ss ss ss si sb sI}", "command", &command,
		"commit", &commit, "tree", &tree, "output", &output, "code",
		&c->code, "landing", &landing, "time", &time) == -1)
		return;
	set(c, command, commit, tree, output);
	c->landing = landing;
	c->time = time;
}

static json_t *
outcome(const struct check *c)
{
	return json_pack("{ss so so si sb sI}", "state",
	    c->code == 0 ? "passed" : "failed", "command",
	    json_text(c->command), "commit", json_text(c->commit), "code",
	    c->code, "landing", c->landing, "time", (json_int_t)c->time);
}

static json_t *
with_output(const struct check *c)
{
	json_t *value = outcome(c);

	json_object_set_new(value, "output", json_text(c->output));
	return value;
}

json_t *
check_to_record(const struct check *c)
{
	json_t *record = c->command != NULL ? with_output(c) : NULL;

	json_object_set_new(record, "tree", json_text(c->tree));
	return record;
}

json_t *
check_to_json(const struct check *c)
{
	if (check_pending(c))
		return json_pack("{ss}", "state", "running");
	return c->command != NULL ? outcome(c) : json_null();
}

bool
check_pending(const struct check *c)
{
	return c->due > 0 || c->runner != 0;
}

enum step
check_cancel(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (w->check.runner != 0)
		sandboxd_end_job(w->check.runner);
	if (task_exists(w->landing.task))
		sandboxd_end_job(w->landing.task);
	return STEP_NEXT;
}

void
check_record(struct task *t, size_t first, const char *command, bool landing)
{
	struct worktree *w = t->worktree;
	struct check *c = &w->check;
	json_t *row;

	set(c, command, task_result(t, first), task_result(t, first + 1),
	    task_result(t, first + 3));
	c->code = (int)strtol(task_result(t, first + 2), NULL, 10);
	c->landing = landing;
	c->time = store_now();
	worktree_save(w);

	/* A row has a time of its own. */
	row = with_output(c);
	json_object_del(row, "time");
	chat_event(w, "check", row);
}

void
check_forget(struct check *c)
{
	set(c, NULL, NULL, NULL, NULL);
}

/* Nothing runs if the work's tree is the one given. */
static enum step
start(struct task *t, const char *unless)
{
	struct worktree *w = t->worktree;
	const char *command = w->project->settings.check;
	const char *turn = json_get_string(t->args, "measured");

	/* It runs the agent's scripts, which a trusted setup must not meet. */
	if (w->check.runner != t->id &&
	    (w->check.runner != 0 || w->setup.due)) {
		/* That may take long, and the files may change meanwhile. */
		json_object_del(t->args, "measured");
		return task_wait(t, w);
	}
	if (command == NULL)
		return task_fail(t, 409,
		    "the project has no check; set \"check\" in toyon.json, "
		    "then run toyonctl open");

	w->check.runner = t->id;
	json_object_set_new(t->args, "command", json_text(command));
	task_tolerate(t);
	return sandboxd_job(t, "check",
	    ARGV(command, unless, turn != NULL ? turn : ""));
}

static enum step
finish(struct task *t)
{
	struct worktree *w = t->worktree;

	w->check.runner = 0;
	task_wake(w);
	if (t->error != NULL)
		return task_fail(t, 409, "the check did not run to its end: %s",
		    t->error);
	if (t->results.n > 0)
		check_record(t, 0, api_text(t, "command"), false);
	return STEP_NEXT;
}

/* The snapshot of the turn's end will serve the check too. */
static enum step
await_measure(struct task *t)
{
	return t->worktree->review.measuring > 0 ? task_wait(t, t->worktree) :
						   STEP_NEXT;
}

/* A later turn will have a check of its own. */
static enum step
start_if_changed(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (w->check.runner != t->id &&
	    (w->busy || w->removing || w->phase != PHASE_READY))
		return STEP_END;
	return start(t, w->check.tree != NULL ? w->check.tree : "start");
}

static void
failed(struct task *t, unsigned status, const char *why)
{
	if (t->worktree != NULL && !t->worktree->removing)
		chat_note(t->worktree, "After the turn, %s", why);
}

static void
ended(struct task *t)
{
	if (t->worktree != NULL) {
		t->worktree->check.due--;
		task_wake(t->worktree);
	}
}

/* Whoever waits for the worktree reads its chat next. */
static enum step
await_row(struct task *t)
{
	return t->results.n > 0 ? chat_flush(t) : STEP_NEXT;
}

void
check_after_turn(struct worktree *w, uint32_t turn)
{
	static step_fn *const steps[] = { await_measure, SURVEY_IF_ASLEEP,
		start_if_changed, finish, await_row, NULL };
	static const struct listener listener = { .failed = failed,
		.ended = ended };
	struct task *t;

	if (w->project->settings.check == NULL || w->check.due > 1)
		return;
	w->check.due++;
	t = task_new(steps, &listener);
	t->worktree = w;
	if (turn != 0)
		json_object_set_new(t->args, "measured",
		    json_sprintf("%u", (unsigned)turn));
}

/* A failure that still stands goes to the agent with no second run. */
static enum step
start_on_request(struct task *t)
{
	const struct check *c = &t->worktree->check;

	return start(t, api_flag(t, "fix") && c->code != 0 ? c->tree : "");
}

static enum step
hand_over(struct task *t)
{
	const struct worktree *w = t->worktree;
	const struct check *c = &w->check;
	struct buf text = { 0 };
	enum step next;

	if (!api_flag(t, "fix") || c->code == 0)
		return chat_flush(t);

	buf_addf(&text, "The project's check, `%s`, failed with exit code %d. ",
	    c->command, c->code);
	if (c->landing)
		buf_addf(&text,
		    "It ran on a fresh checkout of your work joined with %s, "
		    "with installed packages but no other ignored files. ",
		    w->base);
	buf_addf(&text,
	    "Find the cause and fix it. This is the end of its output:\n\n%s",
	    c->output);
	next = chat_send(t, buf_str(&text), NULL);
	buf_free(&text);
	return next;
}

static enum step
reply(struct task *t)
{
	const struct check *c = &t->worktree->check;
	json_t *value = with_output(c);

	json_object_set_new(value, "sent",
	    json_boolean(api_flag(t, "fix") && c->code != 0));
	return client_reply(t, value);
}

step_fn *const op_check[] = { worktree_require_ready, setup_await,
	SURVEY_IF_ASLEEP, start_on_request, finish, hand_over, reply, NULL };

static enum step
reply_last(struct task *t)
{
	const struct check *c = &t->worktree->check;

	if (c->command == NULL)
		return task_fail(t, 404,
		    "no check has run yet; toyonctl check %s runs it",
		    t->worktree->id);
	return client_reply(t, with_output(c));
}

step_fn *const op_last_check[] = { reply_last, NULL };
