/* Operations on projects. */

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "lib/text.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/project/offer.h"
#include "toyond/engine/project/project.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/worktree.h"

/* Among the results of the job "inspect". */
#define INSPECTED_WAS 3
#define INSPECTED_IDS 4

enum step
project_inspect(struct task *t)
{
	const char *path = api_text(t, "project");
	const struct project *p;
	struct strv args = { 0 };
	enum step next;

	if (path == NULL && (path = api_text(t, "path")) == NULL)
		return STEP_NEXT;
	if (path[0] != '/')
		return task_fail(t, 400, "\"%s\" is not an absolute path",
		    path);

	strv_add(&args, path);
	TAILQ_FOREACH(p, &projects, entry)
		strv_add(&args, p->root);
	next = sandboxd_errand(t, "inspect", strv_list(&args));
	strv_free(&args);
	return next;
}

/* By its name first, as there may be no repository left to ask. */
enum step
project_inspect_unless_known(struct task *t)
{
	if ((t->project = project_by_root(api_text(t, "path"))) != NULL)
		return STEP_NEXT;
	return project_inspect(t);
}

enum step
project_require_open(struct task *t)
{
	if (t->project == NULL)
		t->project = project_by_root(task_result(t, 0));
	if (t->project == NULL || t->project->closed)
		return task_fail(t, 404,
		    "%s is not open; toyonctl open opens it, and toyonctl "
		    "projects lists those that are",
		    api_text(t, "path"));
	return STEP_NEXT;
}

static enum step
relink(struct task *t)
{
	return sandboxd_job(t, "relink", NULL);
}

void
project_relink(const struct project *p)
{
	static step_fn *const steps[] = { relink, NULL };
	struct worktree *w;

	worktree_read_archive();
	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->project == p)
			task_new(steps, NULL)->worktree = w;
}

/* Returns whether the repository is of a project that was known otherwise. */
static bool
recognize(const struct task *t)
{
	const char *root = task_result(t, 0);
	struct project *moved = project_by_root(task_result(t, INSPECTED_WAS));

	if (project_by_root(root) != NULL)
		return false;
	if (moved != NULL)
		project_move(moved, root);
	for (size_t i = INSPECTED_IDS;
	     i < t->results.n && project_by_root(root) == NULL; i++)
		worktree_revive_project(task_result(t, i), root);
	return project_by_root(root) != NULL;
}

enum step
project_adopt(struct task *t)
{
	const char *why;
	bool known;

	if (api_text(t, "project") == NULL && api_text(t, "path") == NULL)
		return STEP_NEXT;

	STRV_FOREACH(name, &t->results)
		if (!text_is_utf8(name, strlen(name)))
			return task_fail(t, 409,
			    "the name \"%s\" is not UTF-8; rename it", name);
	if (!spec_is_branch(task_result(t, 2)))
		return task_fail(t, 409,
		    "\"%s\" cannot be a base; check another branch out",
		    task_result(t, 2));

	known = recognize(t);
	t->project = project_open(task_result(t, 0), task_result(t, 1),
	    task_result(t, 2), &why);
	if (t->project == NULL)
		return task_fail(t, 500, "%s", why);

	if (known) {
		for (size_t i = INSPECTED_IDS; i < t->results.n; i++)
			worktree_load_again(task_result(t, i));
		project_relink(t->project);
	}
	return STEP_NEXT;
}

enum step
project_reply(struct task *t)
{
	const struct card *card = card_first(t->project, NULL, "settings");
	json_t *reply = project_to_json(t->project);

	STRV_FOREACH(fault, store_faults())
		task_progress(t, fault);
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
	approval_enforce, spare_want, project_reply, NULL };

static enum step
list(struct task *t)
{
	json_t *all = json_array();
	const struct project *p;

	TAILQ_FOREACH(p, &projects, entry)
		if (!p->closed)
			json_array_append_new(all, project_to_json(p));
	return client_reply(t, all);
}

step_fn *const op_projects[] = { list, NULL };

static enum step
find_project(struct task *t)
{
	const char *id = api_text(t, "project");

	if ((t->project = project_by_id(id)) == NULL)
		return task_fail(t, 404, "there is no project %s", id);
	return STEP_NEXT;
}

static enum step
find_files(struct task *t)
{
	const char *query = api_text(t, "query");
	char most[32];

	snprintf(most, sizeof(most), "%lld", api_number(t, "limit", LLONG_MAX));
	return offer_ask(t, "base-files",
	    ARGV(query != NULL ? query : "", most));
}

static enum step
reply_files(struct task *t)
{
	return client_reply(t,
	    json_pack("{so}", "paths", json_texts(&t->results)));
}

step_fn *const op_base_files[] = { find_project, find_files, reply_files,
	NULL };

static enum step
find_branches(struct task *t)
{
	const char *query = api_text(t, "query");

	return offer_ask(t, "branches", ARGV(query != NULL ? query : ""));
}

static enum step
reply_branches(struct task *t)
{
	return client_reply(t,
	    json_pack("{so}", "branches", json_texts(&t->results)));
}

step_fn *const op_branches[] = { find_project, find_branches, reply_branches,
	NULL };
