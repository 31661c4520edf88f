/* The card that asks the user to sign an agent in. */

#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/login/login.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/worktree/worktree.h"

#define KIND "signin"

static char *
barred_question(const struct profile *profile, const char *then)
{
	char *why = policy_forbids(&managed, POLICY_PLAN_SIGN_IN, NULL);
	char *text = xasprintf("%s has no key, and %s. Run toyonctl login %s "
			       "with --key or --gateway. %s",
	    profile->name, why, profile->id, then);

	free(why);
	return text;
}

static char *
question(const struct worktree *w, bool can_retry)
{
	const struct profile *profile = profile_find(w->agent);
	const char *then = can_retry ? "Your message is then tried again." :
				       "Then send your message again.";

	if (profile == NULL)
		return xasprintf("The agent %s is not signed in. Put its key "
				 "in agents.json, and answer retry. %s",
		    w->agent, then);
	if (login_is_barred(w->agent))
		return barred_question(profile, then);
	return xasprintf("%s is not signed in. Run toyonctl login %s for its "
			 "own login, or add --key or --gateway. %s",
	    profile->name, w->agent, then);
}

void
signin_ask(struct worktree *w, json_t *message)
{
	bool can_retry = json_get_string(message, "text") != NULL;
	char *text = question(w, can_retry);
	const char *why;

	/* These belong to the row that it was. */
	for (const char *const *key = ARGV("seq", "time", "type", "steer");
	     *key != NULL; key++)
		json_object_del(message, *key);

	if (card_raise(KIND, w->project, w, text, ARGV("retry", "dismiss"),
		json_pack("{ss so*}", "agent", w->agent, "message", message),
		&why) == NULL)
		chat_note(w, "%s (%s)", text, why);
	free(text);
}

static bool
is_open(const struct card *c)
{
	return strcmp(c->kind->name, KIND) == 0 && !task_exists(c->answering);
}

void
signin_withdraw(struct worktree *w)
{
	struct card *c, *next;

	TAILQ_FOREACH_SAFE(c, &cards, entry, next)
		if (c->worktree == w && is_open(c))
			card_withdraw(c, "another message was sent");
}

static enum step
send_again(struct task *t)
{
	const struct card *c = card_of(t);
	json_t *message = c != NULL ? json_object_get(c->detail, "message") :
				      NULL;
	const char *text = json_get_string(message, "text");

	if (text == NULL || strcmp(api_text(t, "option"), "retry") != 0)
		return STEP_NEXT;
	return chat_send(t, text, json_copy(message));
}

static void
retry(struct card *c)
{
	static step_fn *const steps[] = { send_again, card_settle, NULL };
	struct task *t = task_new(steps, NULL);

	json_object_set_new(t->args, "card", json_string(c->id));
	json_object_set_new(t->args, "option", json_string("retry"));
	t->project = c->project;
	t->worktree = c->worktree;
	c->answering = t->id;
}

/*
 * Each waiting message has a card, which the first one's turn would withdraw.
 */
static enum step
retry_others(struct task *t)
{
	struct card *c;

	if (strcmp(api_text(t, "option"), "retry") != 0)
		return STEP_NEXT;
	TAILQ_FOREACH(c, &cards, entry)
		if (c->worktree == t->worktree && is_open(c))
			retry(c);
	return STEP_NEXT;
}

step_fn *const signin_answer[] = { retry_others, send_again, card_settle,
	chat_flush, card_reply, NULL };

void
signin_done(const char *agent)
{
	struct card *c;

	agent_end_idle(agent, "its login has changed");
	TAILQ_FOREACH(c, &cards, entry)
		if (is_open(c) && c->worktree != NULL &&
		    strcmp(c->worktree->agent, agent) == 0)
			retry(c);
}
