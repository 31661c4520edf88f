/* Listing a worktree's changes and commits, and reading one change. */

#include <sys/stat.h>

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/review/query.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

#define PAGE_MAX 5000

/* An archive or new walls can end the sandbox under it, so it has two tries. */
static enum step
list_changes(struct task *t)
{
	struct strv args = { 0 };

	if (t->worktree->removing)
		return task_wait(t, t->worktree);
	if (!query_add_range(t, &args))
		return STEP_END;
	query_add_page(t, &args, PAGE_MAX);
	task_tolerate(t);
	return query_job(t, "changes", &args);
}

static enum step
record(struct task *t)
{
	if (t->error != NULL)
		return task_fail(t, 409, "%s", t->error);
	review_record(t);
	return STEP_NEXT;
}

step_fn *const op_changes[] = { worktree_require_made, SURVEY_IF_ASLEEP,
	list_changes, task_once_more, record, query_reply_json, NULL };

static enum step
read_hunks(struct task *t)
{
	const json_t *index = json_object_get(t->args, "index");
	struct strv args = { 0 };

	if ((index != NULL) == (api_text(t, "path") != NULL))
		return task_fail(t, 400, "give either \"path\" or \"index\"");
	if (!query_add_range(t, &args))
		return STEP_END;

	query_add_page(t, &args, PAGE_MAX);
	if (index != NULL)
		strv_addf(&args, "%lld", json_integer_value(index));
	else
		strv_add(&args, "");
	strv_add(&args, query_text(t, "path"));
	return query_job(t, "hunks", &args);
}

step_fn *const op_hunks[] = { worktree_require_made, SURVEY_IF_ASLEEP,
	read_hunks, query_reply_json, NULL };

static enum step
read_blob(struct task *t)
{
	const char *id = api_text(t, "id");

	if (!query_is_id(id))
		return task_fail(t, 400,
		    "\"%s\" is not a blob's id; a changed file gives its own",
		    id);
	return sandboxd_job(t, "blob", ARGV(id));
}

step_fn *const op_blob[] = { worktree_require_made, SURVEY_IF_ASLEEP, read_blob,
	query_reply_bytes, NULL };

static enum step
list_commits(struct task *t)
{
	struct strv args = { 0 };

	query_add_page(t, &args, PAGE_MAX);
	return query_job(t, "commits", &args);
}

step_fn *const op_commits[] = { worktree_require_made, SURVEY_IF_ASLEEP,
	list_commits, query_reply_json, NULL };
