/* Listing cards, and answering them. */

#include <stdlib.h>
#include <string.h>

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/chat/handoff.h"
#include "toyond/engine/chat/inquiry.h"
#include "toyond/engine/login/login.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/worktree/worktree.h"

static const struct card_kind kinds[] = {
	{ "handoff", handoff_answer, .aside = true },
	{ "settings", approval_answer },
	{ "permission", inquiry_answer },
	{ "question", inquiry_answer },
	{ "plan", inquiry_plan_answer },
	{ "signin", signin_answer },
	{ NULL },
};

const struct card_kind *
card_kind_find(const char *name)
{
	for (const struct card_kind *kind = kinds; kind->name != NULL; kind++)
		if (strcmp(kind->name, name) == 0)
			return kind;
	return NULL;
}

/* A worktree's list has its project's cards too, as they hold it up. */
static enum step
list(struct task *t)
{
	const struct worktree *w = t->worktree;
	json_t *all = json_array();
	const struct card *c;

	TAILQ_FOREACH(c, &cards, entry)
		if (w == NULL || c->worktree == w ||
		    (c->worktree == NULL && c->project == w->project))
			json_array_append_new(all, card_to_json(c));
	return client_reply(t, all);
}

step_fn *const op_cards[] = { list, NULL };

static enum step
claim(struct task *t)
{
	struct card *c = card_find(api_text(t, "card"));
	const char *option = api_text(t, "option");
	char *options;

	if (c == NULL)
		return task_fail(t, 404,
		    "no one card \"%s\" is open; it may have been answered.  "
		    "toyonctl cards lists them",
		    api_text(t, "card"));
	if (task_exists(c->answering))
		return task_fail(t, 409, "card %s has been answered", c->id);

	if (c->kind->steps == inquiry_plan_answer &&
	    strcmp(option, "auto") == 0 &&
	    managed_require(t, POLICY_AUTO_MODE, NULL) == STEP_END)
		return STEP_END;
	if (!strv_has(&c->options, option)) {
		options = strv_join(&c->options, ", ");
		task_fail(t, 400, "\"%s\" is not one of: %s", option, options);
		free(options);
		return STEP_END;
	}

	c->answering = t->id;
	t->project = c->project;
	t->worktree = c->worktree;
	json_object_set_new(t->args, "card", json_string(c->id));
	return task_continue(t, c->kind->steps);
}

step_fn *const op_answer[] = { MANAGED, claim, NULL };

enum step
card_reply(struct task *t)
{
	return client_reply(t,
	    json_pack("{ss ss}", "card", api_text(t, "card"), "option",
		api_text(t, "option")));
}
