/* A chat's model and effort: what its agent offers, and the user's choice. */

#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/offers.h"
#include "toyond/engine/worktree/worktree.h"

#define CHOICE_MAX 200

enum step
model_check(struct task *t)
{
	for (const char *const *key = ARGV("model", "effort"); *key != NULL;
	     key++)
		if (json_string_length(json_object_get(t->args, *key)) >
		    CHOICE_MAX)
			return task_fail(t, 400,
			    "the %s's name has at most %d bytes", *key,
			    CHOICE_MAX);
	return STEP_NEXT;
}

static bool
take_choice(const struct task *t, const char *key, char **place)
{
	const char *value = api_text(t, key);

	if (value == NULL || strcmp(value, *place) == 0)
		return false;
	xstrset(place, value);
	return true;
}

static enum step
set_model(struct task *t)
{
	struct msg m = msg_new(MSG_CHAT_MODEL, 0);
	struct worktree *w = t->worktree;
	bool model = take_choice(t, "model", &w->model);
	bool effort = take_choice(t, "effort", &w->effort);
	const char *why;

	if (!model && !effort)
		return STEP_NEXT;

	msg_put_str(&m, w->model);
	msg_put_str(&m, w->effort);
	chan_send(w->chat.chan, &m);
	if ((why = worktree_save(w)) != NULL)
		return task_fail(t, 500, "%s", why);
	return STEP_NEXT;
}

step_fn *const op_model[] = { model_check, set_model, worktree_reply, NULL };

static enum step
reply_offers(struct task *t)
{
	return client_reply(t, offers_load(t->worktree));
}

step_fn *const op_offers[] = { reply_offers, NULL };

static enum step
start_agent(struct task *t)
{
	struct msg m = msg_new(MSG_CHAT_PREPARE, 0);

	return chat_call(t, &m);
}

step_fn *const op_offers_ask[] = { worktree_require_ready, start_agent,
	reply_offers, NULL };

static enum step
reply_agent_offers(struct task *t)
{
	return client_reply(t, offers_of_agent(api_text(t, "agent")));
}

step_fn *const op_agent_offers[] = { reply_agent_offers, NULL };
