/* Operations on a worktree's branch: commit and sync. */

#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

/* Among the results of the job "catch-up". */
#define LOCKFILE 2
#define CONFLICTS_FIRST 3

enum step
branch_require_rest(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (!w->busy)
		return STEP_NEXT;
	return task_fail(t, 409,
	    "the agent is still at work; run toyonctl wait %s, "
	    "or toyonctl cancel %s",
	    w->id, w->id);
}

const char *
branch_title(const struct worktree *w)
{
	return *w->title != '\0' ? w->title : w->branch;
}

static enum step
commit(struct task *t)
{
	const char *message = api_text(t, "message");

	return sandboxd_job(t, "commit",
	    ARGV(message != NULL ? message : branch_title(t->worktree)));
}

static enum step
reply_committed(struct task *t)
{
	const char *id = task_result(t, 0);

	return client_reply(t,
	    json_pack("{so ss sb}", "commit",
		json_text(*id != '\0' ? id : NULL), "branch",
		t->worktree->branch, "made", *task_result(t, 1) != '\0'));
}

step_fn *const op_commit[] = { worktree_require_ready, SURVEY_IF_ASLEEP,
	branch_require_rest, commit, review_measure, reply_committed, NULL };

static enum step
catch_up(struct task *t)
{
	return sandboxd_job(t, "catch-up", ARGV(branch_title(t->worktree)));
}

static enum step
hand_over(struct task *t, const struct strv *conflicts)
{
	char *paths = strv_join(conflicts, "\n");
	char *text = xasprintf(
	    "Merging %s into your branch stopped at conflicts. Resolve them, "
	    "keeping what both sides meant, then git add the files and git "
	    "commit. They are in:\n\n%.20000s",
	    t->worktree->base, paths);
	enum step next = chat_send(t, text, NULL);

	free(text);
	free(paths);
	return next;
}

/* A conflict may be in the very files that an install would read. */
static enum step
follow_packages(struct task *t)
{
	struct worktree *w = t->worktree;
	const char *file = task_result(t, LOCKFILE);
	char *text;

	if (*file == '\0' ||
	    (t->results.n == CONFLICTS_FIRST && setup_refresh(w)))
		return STEP_NEXT;

	text =
	    xasprintf("%s has changed %s, so the worktree's packages may need "
		      "installing again.",
		w->base, file);
	chat_context(w, text);
	free(text);
	return STEP_NEXT;
}

/* The reply is made here, as the chat's answer takes the place of the job's. */
static enum step
report(struct task *t)
{
	struct worktree *w = t->worktree;
	const char *state = task_result(t, 0);
	struct strv conflicts = { 0 };
	enum step next = STEP_NEXT;
	bool send = api_flag(t, "fix") && t->results.n > CONFLICTS_FIRST;

	strv_extend(&conflicts, strv_list(&t->results) + CONFLICTS_FIRST);
	json_object_set_new(t->args, "reply",
	    json_pack("{so ss so so sb}", "state", json_text(state), "base",
		w->base, "commit", json_text(task_result(t, 1)), "conflicts",
		json_texts(&conflicts), "sent", send));

	if (send)
		next = hand_over(t, &conflicts);
	else if (strcmp(state, "current") != 0) {
		char *text = xasprintf("The user merged %s into the branch%s.",
		    w->base,
		    conflicts.n > 0 ? ", which stopped at conflicts" : "");

		chat_context(w, text);
		free(text);
	}
	strv_free(&conflicts);
	return next;
}

enum step
branch_reply(struct task *t)
{
	return client_reply(t, json_incref(json_object_get(t->args, "reply")));
}

step_fn *const op_sync[] = { worktree_require_ready, SURVEY_IF_ASLEEP,
	branch_require_rest, catch_up, follow_packages, report, review_measure,
	branch_reply, NULL };
