/* Making a worktree. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/attachment.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/naming.h"
#include "toyond/engine/worktree/worktree.h"

static enum step
check_arguments(struct task *t)
{
	return api_text(t, "text") != NULL ? message_check(t) : STEP_NEXT;
}

static enum step
record(struct task *t)
{
	const char *agent = api_text(t, "agent"), *words = api_text(t, "title");
	char *title, *why = NULL;
	const char *unsaved;

	if (words == NULL)
		words = api_text(t, "text");
	title = naming_title(words != NULL ? words : "");
	t->worktree = worktree_new(t->project, title,
	    agent != NULL ? agent : CATALOG_DEFAULT_AGENT, api_text(t, "model"),
	    mode_for_new(api_text(t, "mode")));
	free(title);
	if (api_text(t, "piece") != NULL) {
		xstrset(&t->worktree->piece, api_text(t, "piece"));
		xstrset(&t->worktree->plan, api_text(t, "plan"));
	}
	t->worktree->setup.touched = text_starts(t->worktree->base,
	    SPEC_BRANCH_PREFIX);
	if (api_text(t, "effort") != NULL)
		xstrset(&t->worktree->effort, api_text(t, "effort"));

	if ((unsaved = worktree_save(t->worktree)) != NULL)
		why = xstrdup(unsaved);
	else if (chat_create(t->worktree) == -1)
		why = xasprintf("cannot make its chat: %s", strerror(errno));
	if (why == NULL)
		return STEP_NEXT;

	t->worktree->phase = PHASE_BROKEN;
	xstrset(&t->worktree->error, why);
	worktree_destroy(t->worktree, t);
	return task_fail_with(t, 500, why);
}

static enum step
check_out(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "create", NULL);
}

static enum step
copy_files(struct task *t)
{
	return t->error == NULL ? setup_copy(t) : STEP_NEXT;
}

static enum step
undo_files(struct task *t)
{
	task_tolerate(t);
	return sandboxd_job(t, "remove", ARGV("force"));
}

/* If its files could not be removed, it stays listed, so that rm can. */
static enum step
undo_record(struct task *t)
{
	task_fail(t, 409, "%s", t->worktree->error);
	if (t->error == NULL)
		worktree_destroy(t->worktree, t);
	return STEP_END;
}

static step_fn *const undo[] = { spare_want, undo_files, task_once_more,
	undo_record, NULL };

static enum step
mark_ready(struct task *t)
{
	struct worktree *w = t->worktree;
	const char *why = t->error;

	if (why == NULL) {
		w->phase = PHASE_READY;
		setup_plan(w);
		if ((why = worktree_save(w)) == NULL)
			return STEP_NEXT;
	}

	w->phase = PHASE_BROKEN;
	xstrset(&w->error, why);
	unfinished_begin(t, DOING_REMOVE);
	return task_continue(t, undo);
}

step_fn *const op_create[] = {
	mode_check,
	model_check,
	check_arguments,
	attachment_check,
	review_check_source,
	SURVEY,
	agent_require,
	mode_require,
	project_inspect,
	project_adopt,
	SETTINGS_REVIEW,
	spare_await,
	record,
	check_out,
	review_bring,
	review_brought,
	copy_files,
	setup_copied,
	mark_ready,
	spare_want,
	setup_begin,
	message_store,
	worktree_reply,
	NULL,
};
