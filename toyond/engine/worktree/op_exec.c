/* Giving toyonctl exec a door into one of a worktree's sandboxes. */

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/walls/walls.h"
#include "toyond/engine/worktree/worktree.h"

static enum step
open_work_door(struct task *t)
{
	struct strv env = { 0 };
	enum step next;

	walls_env(t->worktree, &env);
	next = sandboxd_open(t, SANDBOX_WORK, DOOR_RUN, &env);
	strv_free(&env);
	return next;
}

static enum step
choose_sandbox(struct task *t)
{
	static step_fn *const work[] = { SURVEY_IF_ASLEEP, open_work_door,
		SYNC_IF_STALE, client_reply_door, NULL };
	static step_fn *const agent[] = { SURVEY, setup_give_way,
		agent_open_door, SYNC_IF_STALE, client_reply_door, NULL };

	if (!client_is_local(t))
		return task_fail(t, 400,
		    "exec is for the control socket; use toyonctl exec");
	return task_continue(t, api_flag(t, "asAgent") ? agent : work);
}

step_fn *const op_exec[] = { worktree_require_ready, setup_precede,
	worktree_require_ready, choose_sandbox, NULL };
