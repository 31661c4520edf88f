/* Listing a worktree's checkpoints, and going back to one. */

#include <stdlib.h>
#include <string.h>

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/review/query.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

enum {
	RESULT_UNDO = REVIEW_MEASURES,
	RESULT_HEAD,
	RESULT_NOTES
};

static enum step
list(struct task *t)
{
	return sandboxd_job(t, "checkpoints", NULL);
}

step_fn *const op_checkpoints[] = { worktree_require_made, list,
	query_reply_json, NULL };

static enum step
check_name(struct task *t)
{
	const char *name = api_text(t, "to"), *wrong;

	strtonum(name + (*name == 'r'), 1, UINT32_MAX, &wrong);
	if (wrong == NULL || strcmp(name, "undo") == 0)
		return STEP_NEXT;
	return task_fail(t, 400,
	    "\"%s\" names no checkpoint; give a turn, counted from 1, or undo",
	    name);
}

static enum step
go_back(struct task *t)
{
	return sandboxd_job(t, "rewind", ARGV(api_text(t, "to")));
}

static void
tell_agent(struct worktree *w, const char *name, const char *head)
{
	struct buf text = { 0 };

	if (*name == 'r' || *name == 'u')
		buf_adds(&text,
		    "The user undid a rewind: the files are again "
		    "as they were before it.");
	else
		buf_addf(&text,
		    "The user rewound the files to how they were before turn "
		    "%s of this conversation. Changes made since are gone.",
		    name);

	if (*head != '\0')
		buf_addf(&text, " The branch was moved to %.12s.", head);
	else
		buf_adds(&text, " The branch's commits were left alone.");
	buf_adds(&text, " Read files again before you edit them.");
	chat_context(w, buf_str(&text));
	buf_free(&text);
}

/* The reply is made here, as the chat's answer takes the place of the job's. */
static enum step
report(struct task *t)
{
	const char *head = task_result(t, RESULT_HEAD);

	review_record(t);
	events_stale("changes", t->worktree);
	review_tell(t, RESULT_NOTES);
	tell_agent(t->worktree, api_text(t, "to"), head);
	check_after_turn(t->worktree, 0);
	json_object_set_new(t->args, "reply",
	    json_pack("{ss so so so}", "to", api_text(t, "to"), "commit",
		json_text(task_result(t, 0)), "undo",
		json_text(task_result(t, RESULT_UNDO)), "head",
		json_text(*head != '\0' ? head : NULL)));
	return STEP_NEXT;
}

step_fn *const op_rewind[] = {
	check_name,
	worktree_require_ready,
	SURVEY_IF_ASLEEP,
	branch_require_rest,
	go_back,
	report,
	chat_flush,
	branch_reply,
	NULL,
};
