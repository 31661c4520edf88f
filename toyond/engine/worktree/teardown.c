/* Running a worktree's teardown commands. */

#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/teardown.h"
#include "toyond/engine/worktree/worktree.h"

bool
teardown_needed(const struct worktree *w)
{
	return w->phase == PHASE_READY && w->project->settings.teardown.n > 0;
}

/* Runs again for each command, which the argument "torn" counts. */
enum step
teardown_run(struct task *t)
{
	size_t done = (size_t)json_get_integer(t->args, "torn");
	const struct strv *commands = &t->worktree->project->settings.teardown;
	char *failure = NULL;
	enum step next;

	if (done > 0 && done <= commands->n)
		failure = setup_describe_failure(t, "teardown",
		    commands->v[done - 1]);
	if (failure != NULL) {
		failure[strcspn(failure, "\n")] = '\0';
		log_warnx("%s: %s", t->worktree->id, failure);
		task_progress(t, failure);
		free(failure);
	}
	if (done >= commands->n || !teardown_needed(t->worktree))
		return STEP_NEXT;

	task_tolerate(t);
	next = sandboxd_job(t, "teardown", ARGV(commands->v[done]));
	if (t->calling) {
		json_object_set_new(t->args, "torn",
		    json_integer((json_int_t)done + 1));
		task_repeat(t);
	}
	return next;
}
