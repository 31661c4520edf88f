/* Tasks that do a part of a request. */

#include "toyond/engine/helper.h"
#include "toyond/engine/worktree/worktree.h"

static struct task *
request_of(const struct task *helper)
{
	return task_by_id((uint32_t)json_get_integer(helper->args, "for"));
}

static void
helper_progress(struct task *helper, const char *line)
{
	if (request_of(helper) != NULL)
		task_progress(request_of(helper), line);
}

static void
helper_failed(struct task *helper, unsigned status, const char *why)
{
	struct task *t = request_of(helper);

	if (t != NULL)
		json_object_set_new(t->args, "failure",
		    json_pack("{si so}", "status", (int)status, "why",
			json_text(why)));
}

static void
helper_ended(struct task *helper)
{
	struct task *t = request_of(helper);

	if (t != NULL && helper->worktree != NULL && helper_failure(t) == NULL)
		json_array_append_new(json_object_get(t->args, "done"),
		    json_string(helper->worktree->id));
	if (t != NULL)
		task_wake(t);
}

static const struct listener listener = { helper_progress, helper_failed,
	helper_ended };

struct task *
helper_new(const struct task *t, step_fn *const *steps)
{
	struct task *helper = task_new(steps, &listener);

	json_object_set_new(helper->args, "for", json_integer(t->id));
	return helper;
}

static bool
helps(const struct task *helper, const struct task *t)
{
	return helper->listener == &listener &&
	    json_get_integer(helper->args, "for") == t->id;
}

size_t
helper_count(const struct task *t)
{
	const struct task *other;
	size_t count = 0;

	TAILQ_FOREACH(other, &tasks, entry)
		count += helps(other, t);
	return count;
}

bool
helper_has(const struct task *t, const struct worktree *w)
{
	const struct task *other;

	TAILQ_FOREACH(other, &tasks, entry)
		if (other->worktree == w && helps(other, t))
			return true;
	return false;
}

const char *
helper_failure(const struct task *t)
{
	return json_get_string(json_object_get(t->args, "failure"), "why");
}
