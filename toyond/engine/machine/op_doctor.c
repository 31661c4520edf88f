/* Doctor's checks of the machine, the walls and the stored state. */

#include <stdlib.h>
#include <string.h>

#include "lib/ipc/child.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/branded.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/machine/remote.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/machine/updates.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/worktree.h"

static enum step
list_processes(struct task *t)
{
	struct msg m = msg_new(MSG_PROCESSES, 0);

	return task_call(t, child_parent_slot(), &m);
}

/* The job makes a repository of its own, and a worktree of that. */
static enum step
try_walls(struct task *t)
{
	struct spec spec = { 0 };
	enum step next;

	spec.id = xasprintf(SPEC_DOCTOR "%08x", arc4random());
	spec.project = xstrdup(spec.id);
	spec.root = home_path("worktrees/%s-decoy/repo", spec.id);
	spec.gitdir = xasprintf("%s/.git", spec.root);
	spec.branch = xasprintf(SPEC_BRANCH_PREFIX "%s", spec.id);
	spec.base = xstrdup("main");
	spec.agent = xstrdup("doctor");

	task_tolerate(t);
	next = sandboxd_job_for(t, &spec, "doctor", strv_list(&t->results));
	spec_free(&spec);
	return next;
}

static void
add_check(json_t *checks, const char *name, bool ok, const char *detail)
{
	json_array_append_new(checks,
	    json_pack("{so sb so}", "name", json_text(name), "ok", ok, "detail",
		json_text(detail)));
}

/* A row for each key that a file sets. */
static void
check_policy(json_t *checks)
{
	json_t *settings = policy_to_json(&managed), *setting;
	size_t before = json_array_size(checks), i;

	json_array_foreach(settings, i, setting) {
		const char *file = json_get_string(setting, "file");
		char *value, *detail;

		if (file == NULL || managed.fault != NULL)
			continue;
		value = json_dumps(json_object_get(setting, "value"),
		    JSON_ENCODE_ANY);
		detail = xasprintf("%s is %s, by %s",
		    json_get_string(setting, "key"), value, file);
		add_check(checks, "policy", true, detail);
		free(detail);
		free(value);
	}
	json_decref(settings);

	if (managed.fault != NULL)
		add_check(checks, "policy", false, managed.fault);
	else if (json_array_size(checks) == before)
		add_check(checks, "policy", true, "this machine has none");
}

static void
check_remote(json_t *checks)
{
	char *detail;
	bool ok = remote_check(&detail);

	add_check(checks, "remote", ok, detail);
	free(detail);
}

/* Toyon works without either, so neither can fail. */
static void
check_extras(json_t *checks)
{
	char *why = policy_forbids(&managed, POLICY_PORT_80, NULL);
	char *updates = updates_describe();

	if (branded_held())
		add_check(checks, "port 80", true,
		    "Toyon is at http://toyon.localhost");
	else
		add_check(checks, "port 80", true,
		    why != NULL ? why :
				  "not used: another program has it, or "
				  "binding it takes root; see toyond(8)");
	add_check(checks, "updates", true, updates);
	free(updates);
	free(why);
}

static enum step
take_inventory(struct task *t)
{
	struct strv args = { 0 };
	const struct worktree *w;
	const struct project *p;
	enum step next;

	TAILQ_FOREACH(p, &projects, entry)
		if (!p->closed)
			strv_extend(&args,
			    ARGV(p->id, p->root, p->gitdir, "", ""));
	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->phase == PHASE_READY && !w->removing)
			strv_extend(&args,
			    ARGV(w->project->id, w->project->root,
				w->project->gitdir, w->id, w->branch));
	next = sandboxd_errand(t, "inventory", strv_list(&args));
	strv_free(&args);
	return next;
}

static enum step
note_inventory(struct task *t)
{
	json_object_set_new(t->args, "faults", json_texts(&t->results));
	return STEP_NEXT;
}

static void
check_state(json_t *checks, const json_t *found)
{
	struct strv faults = { 0 };

	worktree_read_archive();
	strv_extend(&faults, strv_list(store_faults()));
	json_to_strv(found, &faults);
	if (faults.n == 0)
		add_check(checks, "state", true, "every record was read");
	STRV_FOREACH(fault, &faults)
		add_check(checks, "state", false, fault);
	strv_free(&faults);
}

static enum step
reply_checks(struct task *t)
{
	json_t *checks = json_array();

	if (t->error != NULL)
		add_check(checks, "sandbox", false, t->error);
	for (size_t i = 0; i < t->results.n; i += 3)
		add_check(checks, task_result(t, i),
		    strcmp(task_result(t, i + 1), "ok") == 0,
		    task_result(t, i + 2));

	check_policy(checks);
	check_extras(checks);
	check_remote(checks);
	add_check(checks, "agents.json", survey.catalog_fault == NULL,
	    survey.catalog_fault != NULL ? survey.catalog_fault : "sound");

	check_state(checks, json_object_get(t->args, "faults"));
	return client_reply(t, checks);
}

step_fn *const op_doctor[] = { SURVEY, take_inventory, note_inventory,
	list_processes, try_walls, reply_checks, NULL };
