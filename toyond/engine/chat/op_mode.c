/* A chat's permission mode. */

#include <stdlib.h>

#include "lib/terms/mode.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/briefing.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

enum step
mode_check(struct task *t)
{
	const char *mode = api_text(t, "mode");

	if (mode != NULL && mode_find(mode) == MODE_COUNT)
		return task_fail(t, 400,
		    "there is no mode \"%s\"; there are auto, ask and plan",
		    mode);
	return STEP_NEXT;
}

enum step
mode_require(struct task *t)
{
	const char *mode = api_text(t, "mode");

	if (mode == NULL || mode_find(mode) != MODE_AUTO)
		return STEP_NEXT;
	return managed_require(t, POLICY_AUTO_MODE, NULL);
}

enum mode
mode_for_new(const char *wanted)
{
	enum mode mode = wanted != NULL ? mode_find(wanted) : MODE_AUTO;

	if (mode == MODE_AUTO &&
	    !policy_allows(&managed, POLICY_AUTO_MODE, NULL))
		return MODE_ASK;
	return mode;
}

/*
 * Mounts are fixed when an agent starts, and so are the hooks that it has
 * loaded from the repository, which could answer in the user's place.  Toyon
 * has no way to keep a custom agent from loading any.
 */
static bool
needs_replacing(const struct worktree *w)
{
	const struct launch *launch = &w->run.launch;

	return (launch->mode == MODE_PLAN) != (w->mode == MODE_PLAN) ||
	    (launch->trusted && !briefing_trusts(w) &&
		profile_find(w->agent) != NULL);
}

const char *
mode_change(struct worktree *w, enum mode mode)
{
	struct msg m = msg_new(MSG_CHAT_MODE, 0);
	enum mode was = w->mode;
	const char *why;

	w->mode = mode;
	if ((why = worktree_save(w)) != NULL)
		w->mode = was;
	if (w->mode == was)
		return why;

	events_stale("walls", w);
	chat_event(w, "mode", json_pack("{ss}", "mode", mode_name(mode)));
	msg_put_u32(&m, mode);
	chan_send(w->chat.chan, &m);
	return NULL;
}

void
mode_comply(struct worktree *w)
{
	char *why = policy_forbids(&managed, POLICY_AUTO_MODE, NULL);

	if (why == NULL || w->mode != MODE_AUTO) {
		free(why);
		return;
	}

	/* Telling each archived chat would start a process for each. */
	if (w->phase != PHASE_READY) {
		w->mode = MODE_ASK;
		worktree_save(w);
	} else if (mode_change(w, MODE_ASK) != NULL)
		agent_end(w, why);
	else {
		chat_note(w, "This chat is now in ask mode: %s.", why);
		if (needs_replacing(w))
			agent_replace(w, "the user now approves each step");
	}
	free(why);
}

static enum step
set_mode(struct task *t)
{
	struct worktree *w = t->worktree;
	bool planned = w->mode == MODE_PLAN;
	const char *why = mode_change(w, mode_find(api_text(t, "mode")));

	if (why != NULL)
		return task_fail(t, 500, "%s", why);

	if (planned && w->mode != MODE_PLAN && *w->session != '\0')
		chat_context(w,
		    "The user has ended plan mode: the worktree is writable.");
	if (needs_replacing(w))
		agent_replace(w,
		    w->mode == MODE_PLAN ?
			"the user wants a plan first, and has made the "
			"worktree read-only" :
			planned ? "the user has ended plan mode" :
				  "the user now approves each step");
	return STEP_NEXT;
}

/* What toyonctl exec --as-agent started has the old walls too. */
static enum step
rebuild_walls(struct task *t)
{
	return t->worktree->awake ? sandboxd_update(t, t->worktree) : STEP_NEXT;
}

step_fn *const op_mode[] = { mode_check, worktree_require_ready, MANAGED,
	mode_require, set_mode, chat_flush, rebuild_walls, agent_await_swept,
	worktree_reply, NULL };
