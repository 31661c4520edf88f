/* Bringing the worktrees into line with the managed policy. */

#include "toyond/engine/machine/comply.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/worktree/affected.h"
#include "toyond/engine/worktree/worktree.h"

/* One that fails must not keep the change from the others. */
static enum step
renew(struct task *t)
{
	struct worktree *w = affected_next(t);

	if (w == NULL)
		return STEP_END;
	task_tolerate(t);
	return affected_enforce(t, w, false);
}

void
comply_all(void)
{
	static step_fn *const steps[] = { renew, NULL };
	struct task *t = task_new(steps, NULL);
	struct worktree *w;

	TAILQ_FOREACH(w, &worktrees, entry) {
		agent_comply(w);
		mode_comply(w);
		if (w->awake)
			affected_add(t, w);
		else if (w->unseen != NULL)
			supervisor_renew(w);
	}
}
