/* Operations on projects. */

#include "toyond/engine/api.h"
#include "toyond/engine/card.h"
#include "toyond/engine/client.h"
#include "toyond/engine/operations.h"
#include "toyond/engine/project.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/survey.h"

enum step
project_inspect(struct task *t)
{
	const char *path = api_text(t, "project");

	if (path == NULL && (path = api_text(t, "path")) == NULL)
		return STEP_NEXT;
	if (path[0] != '/')
		return task_fail(t, 400, "\"%s\" is not an absolute path",
		    path);
	return sandboxd_errand(t, "inspect", ARGV(path));
}

enum step
project_adopt(struct task *t)
{
	const char *why;

	if (api_text(t, "project") == NULL && api_text(t, "path") == NULL)
		return STEP_NEXT;

	STRV_FOREACH(name, &t->results) {
		json_t *checked = json_string(name);

		json_decref(checked);
		if (checked == NULL)
			return task_fail(t, 409,
			    "the name \"%s\" is not UTF-8; rename it", name);
	}
	if (!spec_is_branch(task_result(t, 2)))
		return task_fail(t, 409,
		    "\"%s\" cannot be a base; check another branch out",
		    task_result(t, 2));

	t->project = project_open(task_result(t, 0), task_result(t, 1),
	    task_result(t, 2), &why);
	return t->project != NULL ? STEP_NEXT : task_fail(t, 500, "%s", why);
}

static enum step
reply_project(struct task *t)
{
	const struct card *card = card_first(t->project, NULL, "settings");
	json_t *reply = project_to_json(t->project);

	json_object_set_new(reply, "card",
	    card != NULL ? card_to_json(card) : json_null());
	json_object_set_new(reply, "settings",
	    json_pack("O?", approval_given(t->project)));
	json_object_set_new(reply, "approved",
	    json_text(api_text(t, "approved")));
	return client_reply(t, reply);
}

step_fn *const op_open[] = { project_clone, project_cloned, SURVEY,
	project_inspect, project_adopt, OFFER, approval_at_open,
	approval_enforce, spare_want, reply_project, NULL };

static enum step
list(struct task *t)
{
	json_t *all = json_array();
	const struct project *p;

	TAILQ_FOREACH(p, &projects, entry)
		json_array_append_new(all, project_to_json(p));
	return client_reply(t, all);
}

step_fn *const op_projects[] = { list, NULL };
