/* Running a worktree's setup commands, trusted or guarded. */

#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/system/process.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/store.h"
#include "toyond/engine/walls/blame.h"
#include "toyond/engine/worktree/worktree.h"

#define LOSSES_MAX 3

bool
setup_load(struct setup *setup, json_t *record)
{
	const char *failure = NULL;
	int due, touched, guarded;
	json_int_t done;

	if (json_unpack(record, "{sb sI sb sb s?s}", "due", &due, "done", &done,
		"touched", &touched, "guarded", &guarded, "failure",
		&failure) == -1 ||
	    done < 0)
		return false;

	*setup = (struct setup){ due, (size_t)done, touched, guarded };
	xstrset(&setup->failure, failure);
	return true;
}

json_t *
setup_to_record(const struct setup *setup)
{
	return json_pack("{sb sI sb sb so*}", "due", setup->due, "done",
	    (json_int_t)setup->done, "touched", setup->touched, "guarded",
	    setup->guarded, "failure",
	    setup->failure != NULL ? json_text(setup->failure) : NULL);
}

void
setup_plan(struct worktree *w)
{
	w->setup.due = approval_awaited(w->project) ||
	    w->project->settings.setup.n > 0;
	w->setup.done = 0;
	w->setup.guarded = w->setup.touched;
}

enum step
setup_await(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (w->phase != PHASE_PREPARING && !w->setup.due)
		return STEP_NEXT;
	if (w->setup.due && approval_awaited(w->project) && t->client != NULL &&
	    !api_flag(t, "reminded")) {
		json_object_set_new(t->args, "reminded", json_true());
		task_progress(t,
		    "Waiting for your answer on the project's settings; see "
		    "toyonctl cards");
	}
	return task_wait(t, w);
}

enum step
setup_precede(struct task *t)
{
	const struct worktree *w = t->worktree;
	bool waits = w->setup.due && !approval_awaited(w->project);

	if (api_flag(t, "now"))
		return STEP_NEXT;

	if (waits && !t->reads_only)
		task_progress(t,
		    "Waiting for setup; exec --now runs the command at once");
	else if (!waits && w->setup.due)
		task_progress(t,
		    "Setup has not run, as the project's settings wait for "
		    "your answer; see toyonctl cards");
	else if (!waits && w->setup.failure != NULL)
		task_progress(t,
		    "This worktree's setup failed; toyonctl setup runs it "
		    "again");

	/* Nothing has been done yet, so the wait can end with its client. */
	t->reads_only = waits;
	return waits ? task_wait(t, w) : STEP_NEXT;
}

enum step
setup_give_way(struct task *t)
{
	struct worktree *w = t->worktree;
	const char *why;

	if (w->setup.due && !w->setup.guarded && !approval_awaited(w->project))
		return task_wait(t, w);
	if (w->setup.touched && w->setup.guarded && !w->unsaved)
		return STEP_NEXT;
	w->setup.touched = w->setup.guarded = true;
	why = worktree_save(w);
	return why == NULL ? STEP_NEXT : task_fail(t, 500, "%s", why);
}

static enum step
await_answer(struct task *t)
{
	return approval_awaited(t->project) ? task_wait(t, t->project) :
					      STEP_NEXT;
}

/* What an agent has left running could change the scripts that were read. */
static enum step
clear_for_trust(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (!w->setup.touched || w->setup.guarded ||
	    w->project->settings.setup.n == 0)
		return STEP_NEXT;

	/* A check that has yet to reach its sandbox would start it again. */
	if (w->check.runner != 0)
		sandboxd_end_job(w->check.runner);
	if (w->check.runner != 0 || w->sync.running || w->review.measuring > 0)
		return task_wait(t, w);
	return sandboxd_stop(t, w);
}

enum step
setup_copy(struct task *t)
{
	const json_t *offer = json_object_get(t->args, "offer");
	struct strv paths = { 0 };
	enum step next = STEP_NEXT;

	json_to_strv(json_object_get(approval_given(t->worktree->project),
			 "copy"),
	    &paths);
	json_to_strv(json_object_get(offer, "dependencies"), &paths);

	strv_free(&t->results);
	if (paths.n > 0) {
		task_tolerate(t);
		next = sandboxd_job(t, "copy", strv_list(&paths));
	}
	strv_free(&paths);
	return next;
}

enum step
setup_copied(struct task *t)
{
	STRV_FOREACH(note, &t->results) {
		task_progress(t, note);
		chat_note(t->worktree, "%s", note);
	}
	return STEP_NEXT;
}

static enum step
require_copied(struct task *t)
{
	return t->error == NULL ? STEP_NEXT : task_fail(t, 409, "%s", t->error);
}

char *
setup_describe_failure(const struct task *t, const char *what,
    const char *command)
{
	if (t->error != NULL)
		return xasprintf("%s could not run \"%s\": %s", what, command,
		    t->error);
	if (strcmp(task_result(t, 0), "0") == 0)
		return NULL;
	return xasprintf("%s failed: \"%s\" exited with status %s%s%s%s", what,
	    command, task_result(t, 0),
	    process_exit_remark((int)strtonum(task_result(t, 0), 0, 255, NULL)),
	    *task_result(t, 1) != '\0' ? "\n" : "", task_result(t, 1));
}

/* Names the walls that may be to blame. */
static enum step
fail_setup(struct task *t, const char *failure)
{
	struct worktree *w = t->worktree;
	struct buf advice = { 0 };

	refusals_blame(w, (int64_t)t->mark, &advice);
	if (t->error == NULL)
		blame_output(&advice, task_result(t, 1), home_user(),
		    home_dir(), t->project->root);
	buf_addf(&advice, "\nTo run setup again: toyonctl setup %s", w->id);
	if (w->setup.touched)
		buf_addf(&advice,
		    "\nThat gets neither the main checkout nor registry "
		    "tokens, "
		    "as an agent may have changed its scripts.  If it needs "
		    "them, read the changes, and then: toyonctl setup --trust "
		    "%s",
		    w->id);
	task_fail(t, 409, "%s%s", failure, buf_str(&advice));
	buf_free(&advice);
	return STEP_END;
}

static enum step
start_command(struct task *t, const char *command)
{
	struct worktree *w = t->worktree;
	bool last = w->setup.done + 1 == t->project->settings.setup.n;
	enum step next;

	/* It would find an empty folder, and might pass without its files. */
	if (w->setup.guarded && strstr(command, "TOYON_ROOT") != NULL) {
		t->mark = (uint64_t)store_now();
		return fail_setup(t,
		    "setup stopped at a command that names TOYON_ROOT");
	}

	task_tolerate(t);
	next = sandboxd_job(t, "setup",
	    ARGV(command, w->setup.guarded ? "guarded" : "",
		last ? "last" : ""));
	if (t->calling) {
		w->awake = true;
		t->mark = (uint64_t)store_now();
		chat_note(w, "Setup: %s", command);
		json_object_set_new(t->args, "command", json_string(command));
		task_repeat(t);
	}
	return next;
}

/* Runs again for each command.  The argument "command" is the one that ran. */
static enum step
run_commands(struct task *t)
{
	const char *command = json_get_string(t->args, "command");
	const struct strv *commands = &t->project->settings.setup;
	struct worktree *w = t->worktree;
	char *failure;
	enum step next;

	if (command != NULL) {
		if ((failure = setup_describe_failure(t, "setup", command)) !=
		    NULL) {
			next = fail_setup(t, failure);
			free(failure);
			return next;
		}

		/* Other commands may have been approved meanwhile. */
		if (w->setup.done >= commands->n ||
		    strcmp(command, commands->v[w->setup.done++]) != 0)
			w->setup.done = 0;
		json_object_del(t->args, "command");
		if (w->setup.done < commands->n)
			worktree_save(w);
	}
	if (w->setup.done >= commands->n || w->phase != PHASE_READY)
		return STEP_NEXT;
	if (w->removing)
		return task_wait(t, w);
	return start_command(t, commands->v[w->setup.done]);
}

/* Whoever waits for this worktree hears how its setup goes. */
static void
pass_on(struct task *t, const char *line)
{
	struct task *other;

	TAILQ_FOREACH(other, &tasks, entry)
		if (other->waits_for == t->worktree && other->client != NULL)
			task_progress(other, line);
}

static void
failed(struct task *t, unsigned status, const char *why)
{
	struct worktree *w = t->worktree;

	if (w == NULL || w->removing)
		return;

	/*
	 * So it goes when the daemon stops, which is no fault of the setup's.
	 */
	if (strstr(why, SANDBOXD_LOST) != NULL &&
	    ++w->setup.losses <= LOSSES_MAX) {
		json_object_set_new(t->args, "again", json_true());
		return;
	}
	xstrset(&w->setup.failure, why);
	xstrset(&w->error, why);
	chat_event(w, "error", json_pack("{so}", "text", json_text(why)));
}

static void
ended(struct task *t)
{
	if (t->worktree == NULL)
		return;
	t->worktree->setup.task = 0;
	if (api_flag(t, "again")) {
		setup_resume(t->worktree);
		return;
	}
	t->worktree->setup.due = false;
	t->worktree->setup.losses = 0;
	supervisor_renew(t->worktree);
	worktree_save(t->worktree);
}

void
setup_resume(struct worktree *w)
{
	static step_fn *const steps[] = { await_answer, clear_for_trust,
		SURVEY_IF_ASLEEP, setup_copy, setup_copied, require_copied,
		run_commands, NULL };
	static const struct listener listener = { pass_on, failed, ended };
	struct task *t;

	if (!w->setup.due || task_exists(w->setup.task))
		return;
	if (w->setup.failure != NULL && strcmp(w->error, w->setup.failure) == 0)
		xstrset(&w->error, "");
	xstrset(&w->setup.failure, NULL);
	t = task_new(steps, &listener);
	w->setup.task = t->id;
	t->worktree = w;
	t->project = w->project;
}

bool
setup_refresh(struct worktree *w)
{
	const json_t *offer = approval_given(w->project);

	if (w->setup.due || w->project->settings.setup.n == 0 ||
	    json_array_size(json_object_get(offer, "files")) > 0 ||
	    w->project->approval.tokens.n > 0)
		return false;

	w->setup.due = w->setup.guarded = true;
	w->setup.done = 0;
	xstrset(&w->error, "");
	worktree_save(w);
	setup_resume(w);
	return true;
}

enum step
setup_begin(struct task *t)
{
	setup_resume(t->worktree);
	return STEP_NEXT;
}
