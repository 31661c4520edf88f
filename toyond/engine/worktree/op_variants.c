/* Variants: worktrees that were given the same task, to keep the best one. */

#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/helper.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/worktree/worktree.h"

static bool
is_variant_of(const struct worktree *w, const char *group)
{
	return group != NULL && w->review.group != NULL &&
	    strcmp(w->review.group, group) == 0;
}

static enum step
reply_group(struct task *t, const char *group)
{
	json_t *all = json_array();
	const struct worktree *w;

	worktree_read_archive();
	TAILQ_FOREACH(w, &worktrees, entry)
		if (w == t->worktree || is_variant_of(w, group))
			json_array_append_new(all, worktree_to_json(w));
	return client_reply(t, all);
}

static enum step
reply_siblings(struct task *t)
{
	return reply_group(t, t->worktree->review.group);
}

step_fn *const op_variants[] = { reply_siblings, NULL };

/* Leaves the argument "agents", with one for each variant. */
static enum step
deal_agents(struct task *t)
{
	const char *names = api_text(t, "agent");
	struct strv agents = { 0 };
	json_t *dealt = json_array();
	json_int_t count;
	char *why = NULL;

	strv_split(&agents, names != NULL ? names : CATALOG_DEFAULT_AGENT,
	    ", ");
	count = api_number(t, "count", (json_int_t)agents.n);
	if (agents.n == 0 || count < (json_int_t)agents.n ||
	    count > VARIANTS_MAX)
		why = xasprintf("ask for 1 to %d variants, and no fewer than "
				"the agents named",
		    VARIANTS_MAX);

	for (size_t i = 0; why == NULL && count-- > 0;
	     i = i + 1 < agents.n ? i + 1 : 0)
		if (survey_agent(agents.v[i], &why) != NULL)
			json_array_append_new(dealt, json_text(agents.v[i]));
	json_object_set_new(t->args, "agents", dealt);
	json_object_set_new(t->args, "done", json_array());
	strv_free(&agents);

	if (why == NULL)
		return STEP_NEXT;
	return task_fail_with(t, 400, why);
}

static const char *
first_made(const struct task *t)
{
	return json_string_value(json_array_get(json_object_get(t->args,
						    "done"),
	    0));
}

/* Runs again for each, so that the later ones can share the first one's id. */
static enum step
make_each(struct task *t)
{
	static const char *const shared[] = { "project", "mode", "model",
		"effort", "title", "text", "attachments", "from", "carry" };
	size_t made = json_array_size(json_object_get(t->args, "done"));
	json_t *agent = json_array_get(json_object_get(t->args, "agents"),
	    made);
	struct task *helper;
	const char *why;
	int status;

	if (json_unpack(t->args, "{s{si ss}}", "failure", "status", &status,
		"why", &why) == 0)
		return task_fail(t, (unsigned)status, "%s%s", why,
		    made > 0 ?
			"\ntoyonctl ls shows the variants that were made" :
			"");
	if (agent == NULL)
		return reply_group(t, first_made(t));

	helper = helper_new(t, op_create);
	for (size_t i = 0; i < nitems(shared); i++)
		json_object_set(helper->args, shared[i],
		    json_object_get(t->args, shared[i]));
	json_object_set_new(helper->args, "keepUploads",
	    json_boolean(made + 1 <
		json_array_size(json_object_get(t->args, "agents"))));
	json_object_set(helper->args, "agent", agent);
	json_object_set_new(helper->args, "group",
	    json_string(made > 0 ? first_made(t) : ""));
	return task_wait(t, t);
}

step_fn *const op_make_variants[] = { SURVEY, deal_agents, make_each, NULL };

/* The next that is neither archived nor among those that were tried. */
static struct worktree *
next_sibling(const struct task *t, const json_t *tried)
{
	struct worktree *w;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (w != t->worktree && w->phase != PHASE_ARCHIVED &&
		    is_variant_of(w, t->worktree->review.group) &&
		    json_object_get(tried, w->id) == NULL)
			break;
	return w;
}

/* Runs again for each.  One that cannot be archived does not undo a landing. */
enum step
variants_archive_rest(struct task *t)
{
	json_t *reply = json_object_get(t->args, "reply");
	const char *why = helper_failure(t);
	struct task *helper;
	struct worktree *w;

	if (!api_flag(t, "archiveRest"))
		return STEP_NEXT;
	if (json_object_get(t->args, "tried") == NULL)
		json_object_update_new(t->args,
		    json_pack("{s{} s[] s[]}", "tried", "done", "left"));
	if (why != NULL)
		json_array_append_new(json_object_get(t->args, "left"),
		    json_pack("{sO ss}", "id",
			json_object_get(t->args, "trying"), "error", why));
	json_object_del(t->args, "failure");

	if ((w = next_sibling(t, json_object_get(t->args, "tried"))) == NULL) {
		json_object_set(reply, "archived",
		    json_object_get(t->args, "done"));
		json_object_set(reply, "notArchived",
		    json_object_get(t->args, "left"));
		return STEP_NEXT;
	}

	json_object_set_new(json_object_get(t->args, "tried"), w->id,
	    json_true());
	json_object_set_new(t->args, "trying", json_string(w->id));
	helper = helper_new(t, op_archive);
	helper->worktree = w;
	json_object_set_new(helper->args, "cancel", json_true());
	return task_wait(t, t);
}
