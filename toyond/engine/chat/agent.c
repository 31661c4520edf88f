/* Starting a worktree's agent for its chat, and ending it. */

#include <stdlib.h>
#include <string.h>

#include "lib/ipc/door.h"
#include "lib/loop.h"
#include "lib/system/process.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/chat/briefing.h"
#include "toyond/engine/login/login.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/project/hooks.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/walls/walls.h"
#include "toyond/engine/worktree/worktree.h"

enum ending {
	STOPPED,
	FAILED,
	REPLACED
};

bool
agent_running(const struct worktree *w)
{
	return w->run.starting != NULL || w->run.door != NULL;
}

static void
swept(struct task *t)
{
	if (t->worktree == NULL)
		return;
	t->worktree->run.sweeps--;
	task_wake(t->worktree);
}

/* Commands can leave the agent's process group, but not its sandbox. */
static void
sweep(struct worktree *w)
{
	static step_fn *const steps[] = { sandboxd_sweep, NULL };
	static const struct listener listener = { .ended = swept };

	w->run.sweeps++;
	task_new(steps, &listener)->worktree = w;

	/* By the turn's end the worktree may be asleep. */
	if (w->busy)
		sync_after_turn(w);
}

enum step
agent_await_swept(struct task *t)
{
	return t->worktree->run.sweeps > 0 ? task_wait(t, t->worktree) :
					     STEP_NEXT;
}

static void
conclude(struct worktree *w, const char *why, enum ending ending)
{
	struct msg m = msg_new(MSG_AGENT_ENDED, 0);

	if (w->run.door != NULL)
		sweep(w);
	w->run.starting = NULL;
	chan_free(&w->run.door);
	xstrset(&w->run.launch.instructions, NULL);
	if (w->run.files.type != MSG_NONE)
		msg_free(&w->run.files);

	msg_put_str(&m, why);
	msg_put_bool(&m, ending == FAILED);
	msg_put_bool(&m, ending == REPLACED);
	chan_send(w->chat.chan, &m);
}

static void
end(struct worktree *w, const char *why, enum ending ending)
{
	if (!agent_running(w))
		return;

	if (w->run.starting != NULL)
		task_free(w->run.starting);
	conclude(w, why, ending);
}

void
agent_end(struct worktree *w, const char *why)
{
	end(w, why, STOPPED);
}

/* One whose launch is not yet fixed will start as things are now. */
void
agent_replace(struct worktree *w, const char *why)
{
	if (w->run.launch.instructions != NULL)
		end(w, why, REPLACED);
}

void
agent_end_idle(const char *id, const char *why)
{
	struct worktree *w;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (!w->busy && strcmp(w->agent, id) == 0)
			agent_end(w, why);
}

/* One whose launch is not yet fixed has the checks still before it. */
void
agent_comply(struct worktree *w)
{
	char *why;

	if (w->run.launch.instructions == NULL)
		return;

	if ((why = policy_forbids_agent(&managed, w->agent, w->run.custom)) !=
	    NULL)
		agent_end(w, why);
	else if (w->run.no_login != login_is_barred(w->agent))
		agent_replace(w, "the managed policy has changed");
	free(why);
}

static bool
handle_stream(void *arg, struct msg *m)
{
	struct worktree *w = arg;

	if (msg_get_below(m, 3) != w->run.streams++ || !msg_end(m) ||
	    !loop_can_watch(m->fd))
		return false;

	m->type = MSG_AGENT_STREAM;
	chan_send(w->chat.chan, m);
	if (w->run.streams == 3)
		chan_send(w->chat.chan, &w->run.files);
	return true;
}

static bool
handle_exit(void *arg, struct msg *m)
{
	int code = (int)msg_get_below(m, 256);
	char *why = xasprintf("the agent exited with status %d%s", code,
	    process_exit_remark(code));

	conclude(arg, why, FAILED);
	free(why);
	return msg_end(m);
}

static bool
handle_failed(void *arg, struct msg *m)
{
	conclude(arg, msg_get_str(m), FAILED);
	return msg_end(m);
}

static const struct msg_rule from_door[] = {
	{ MSG_STREAM, MSG_NEEDS_FD, handle_stream },
	{ MSG_EXIT, MSG_NO_FD, handle_exit },
	{ MSG_FAILED, MSG_NO_FD, handle_failed },
	{ MSG_NONE },
};

static void
door_closed(void *arg)
{
	conclude(arg,
	    "the agent's sandbox was stopped; a message starts it again",
	    STOPPED);
}

/* Another task's survey may have changed the catalog, so each step asks. */
static const struct agent *
chosen(struct task *t)
{
	const char *id = t->worktree != NULL ? t->worktree->agent :
					       api_text(t, "agent");
	const struct agent *agent;
	char *why;

	agent = survey_agent(id != NULL ? id : CATALOG_DEFAULT_AGENT, &why);
	if (agent == NULL)
		task_fail(t, 409, "%s", why);
	free(why);
	return agent;
}

enum step
agent_require(struct task *t)
{
	return chosen(t) != NULL ? STEP_NEXT : STEP_END;
}

enum step
agent_run_installer(struct task *t, const struct agent *agent, const char *job)
{
	struct spec spec = { 0 };
	enum step next;

	if (walls_require_npm(t) == STEP_END)
		return STEP_END;

	spec.id = xasprintf("install-%s", agent->id);
	spec.agent = xstrdup(agent->id);
	walls_registries(&spec.hosts);
	next = sandboxd_job_for(t, &spec, job, strv_list(&agent->packages));
	spec_free(&spec);
	return next;
}

enum step
agent_install(struct task *t)
{
	const struct agent *agent = chosen(t);

	if (agent == NULL)
		return STEP_END;
	if (survey_installed(agent))
		return STEP_NEXT;
	return agent_run_installer(t, agent, "install");
}

static struct launch
describe_launch(const struct worktree *w)
{
	return (struct launch){ w->mode, briefing_trusts(w),
		briefing_instructions(w) };
}

enum step
agent_open_door(struct task *t)
{
	const struct agent *agent = chosen(t);
	struct strv argv = { 0 }, env = { 0 };
	struct launch launch;
	enum step next;

	if (agent == NULL)
		return STEP_END;

	/* The agent's own settings come last, so that no rule can undo them. */
	walls_env(t->worktree, &env);
	launch = describe_launch(t->worktree);
	catalog_command(agent, t->worktree->id, &launch, &argv, &env);
	if (login_is_barred(agent->id))
		profile_drop_plan(profile_find(agent->id), &env);
	json_object_set_new(t->args, "argv", json_texts(&argv));
	next = sandboxd_open(t, SANDBOX_AGENT, DOOR_RUN, &env);
	strv_free(&argv);
	strv_free(&env);
	free(launch.instructions);
	return next;
}

static enum step
fix_launch(struct task *t)
{
	const struct agent *agent = chosen(t);
	struct worktree *w = t->worktree;

	/* A mode that could not be stored is still auto. */
	if (agent == NULL ||
	    (w->mode == MODE_AUTO &&
		managed_require(t, POLICY_AUTO_MODE, NULL) == STEP_END))
		return STEP_END;

	w->run.launch = describe_launch(w);
	w->run.custom = agent->custom;
	w->run.no_login = login_is_barred(agent->id);
	return STEP_NEXT;
}

/* The exchange of refs may have brought other hooks. */
static enum step
fix_trust(struct task *t)
{
	t->worktree->run.launch.trusted = briefing_trusts(t->worktree);
	return STEP_NEXT;
}

static enum step
open_files_door(struct task *t)
{
	return sandboxd_open(t, SANDBOX_AGENT, DOOR_FILES, &(struct strv){ 0 });
}

static enum step
keep_files_door(struct task *t)
{
	struct agent_run *r = &t->worktree->run;

	r->files = msg_new(MSG_AGENT_STARTED, 0);
	msg_put_u32(&r->files, r->launch.mode);
	msg_put_bool(&r->files, r->launch.trusted);
	msg_put_str(&r->files, r->launch.instructions);
	r->files.fd = t->door;
	t->door = -1;
	return STEP_NEXT;
}

static enum step
run(struct task *t)
{
	struct agent_run *r = &t->worktree->run;
	struct strv argv = { 0 };
	struct msg m;

	json_to_strv(json_object_get(t->args, "argv"), &argv);
	m = door_request(&(struct door_run){
	    .argv = strv_list(&argv), .streams = RUN_SOCKETS });
	strv_free(&argv);

	r->starting = NULL;
	r->streams = 0;
	mcp_issue_bearer(t->worktree);
	r->door = chan_new(t->door, "an agent's door", from_door, door_closed,
	    t->worktree);
	t->door = -1;
	chan_send(r->door, &m);
	return STEP_END;
}

static step_fn *const start_steps[] = {
	setup_await,
	SURVEY,
	agent_install,
	fix_launch,
	open_files_door,
	SYNC_IF_STALE,
	setup_give_way,
	HOOKS_CHECK,
	fix_trust,
	open_files_door, /* again, as other trust can mean another sandbox */
	keep_files_door,
	agent_open_door,
	run,
	NULL,
};

static void
start_progress(struct task *t, const char *line)
{
	chat_note(t->worktree, "%s", line);
}

static void
start_failed(struct task *t, unsigned status, const char *why)
{
	conclude(t->worktree, why, FAILED);
}

void
agent_start(struct worktree *w)
{
	static const struct listener for_chat = { start_progress,
		start_failed };

	w->run.starting = task_new(start_steps, &for_chat);
	w->run.starting->worktree = w;
}
