/*
 * Releasing a worktree: Toyon forgets it, and its work stays in the repository.
 * Only a sandbox can read the private git directory, so an archive is unpacked
 * first, though not set up.
 */

#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/archive.h"
#include "toyond/engine/worktree/teardown.h"
#include "toyond/engine/worktree/worktree.h"

static enum step
forget(struct task *t)
{
	json_t *reply = json_pack("{so so so}", "project",
	    json_text(t->worktree->project->root), "branches",
	    json_incref(json_object_get(t->args, "branches")), "folder",
	    json_text(*task_result(t, 0) != '\0' ? task_result(t, 0) : NULL));
	const char *why = worktree_destroy(t->worktree, t);

	if (why == NULL)
		return client_reply(t, reply);
	json_decref(reply);
	return archive_give_up(t, why);
}

static enum step
require_done(struct task *t)
{
	if (t->error == NULL)
		return STEP_NEXT;
	archive_unclaim(t->worktree);
	return task_fail(t, 409, "cannot keep the work of %s: %s",
	    t->worktree->id, t->error);
}

static enum step
claim_any(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (w->phase == PHASE_BROKEN)
		return task_continue(t, op_remove);
	return w->phase == PHASE_ARCHIVED ? archive_claim_archived(t) :
					    archive_claim(t);
}

static enum step
abandon(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "abandon", NULL);
}

static enum step
unpack_unless_abandoned(struct task *t)
{
	if (t->results.n > 0) {
		json_object_set_new(t->args, "branches", json_array());
		return forget(t);
	}
	return t->worktree->phase == PHASE_ARCHIVED ? archive_unpack(t) :
						      STEP_NEXT;
}

static enum step
rescue(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "rescue", NULL);
}

static enum step
note_branches(struct task *t)
{
	json_object_set_new(t->args, "branches", json_texts(&t->results));
	return STEP_NEXT;
}

static enum step
let_go(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "release", NULL);
}

/* clang-format off */
step_fn *const op_release[] = {
	SURVEY,
	archive_cancel_turns,
	claim_any,
	abandon, require_done,
	unpack_unless_abandoned, require_done,
	archive_pack, require_done,
	rescue, require_done,
	note_branches,
	teardown_run,
	archive_mark,
	archive_shelve, require_done,
	let_go, require_done,
	forget,
	NULL,
};
/* clang-format on */
