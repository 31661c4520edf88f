/* The cards that a chat raises. */

#include <string.h>

#include "lib/terms/mode.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/chat/inquiry.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/worktree/worktree.h"

#define REMARK_MAX (32 * KB)

/* NULL unless a chat raised it. */
static const char *
ticket_of(const struct card *c)
{
	if (c->kind->steps != inquiry_answer &&
	    c->kind->steps != inquiry_plan_answer)
		return NULL;
	return json_get_string(c->detail, "ticket");
}

/* Returns false if a chat may not raise such a card. */
static bool
settle_options(const char *kind, const char *text, struct strv *options)
{
	if (strcmp(kind, "question") == 0)
		return options->n > 0 && options->n <= QUESTION_CHOICES_MAX + 4;
	if (options->n > 0)
		return false;

	if (strcmp(kind, "permission") == 0)
		strv_extend(options, ARGV("allow", "deny"));
	else if (strcmp(kind, "plan") == 0 && strlen(text) <= CARD_PLAN_MAX)
		strv_extend(options,
		    policy_allows(&managed, POLICY_AUTO_MODE, NULL) ?
			ARGV("auto", "ask", "revise") :
			ARGV("ask", "revise"));
	return options->n > 0;
}

static void
refuse(struct worktree *w, const char *ticket, const char *why)
{
	struct msg m = msg_new(MSG_CARD_REFUSED, 0);

	msg_put_str(&m, ticket);
	msg_put_str(&m, why);
	chan_send(w->chat.chan, &m);
}

bool
inquiry_raise(void *arg, struct msg *m)
{
	const char *ticket = msg_get_id(m), *kind = msg_get_str(m);
	const char *text = msg_get_str(m), *why;
	struct strv options = { 0 };
	struct worktree *w = arg;
	json_t *detail;
	bool fine;

	msg_get_strv(m, &options);
	detail = json_loads(msg_get_str(m), 0, NULL);
	fine = msg_end(m) && json_is_object(detail) &&
	    settle_options(kind, text, &options);

	if (fine) {
		json_object_set_new(detail, "ticket", json_string(ticket));
		if (card_raise(kind, w->project, w, text, strv_list(&options),
			json_incref(detail), &why) == NULL)
			refuse(w, ticket, why);
	}
	json_decref(detail);
	strv_free(&options);
	return fine;
}

bool
inquiry_withdraw(void *arg, struct msg *m)
{
	const char *ticket = msg_get_id(m), *why = msg_get_str(m);
	struct card *c;

	if (!msg_end(m))
		return false;
	TAILQ_FOREACH(c, &cards, entry)
		if (c->worktree == arg && ticket_of(c) != NULL &&
		    strcmp(ticket_of(c), ticket) == 0)
			break;
	if (c != NULL)
		card_withdraw(c, why);
	return true;
}

void
inquiry_put_tickets(struct msg *m, const struct worktree *w)
{
	struct strv tickets = { 0 };
	const struct card *c;

	TAILQ_FOREACH(c, &cards, entry)
		if (c->worktree == w && ticket_of(c) != NULL)
			strv_add(&tickets, ticket_of(c));
	msg_put_strv(m, &tickets);
	strv_free(&tickets);
}

/* The chat wakes while the card is open, so that it inherits the ticket. */
enum step
inquiry_check(struct task *t)
{
	const char *text = api_text(t, "text");

	if (text != NULL && strlen(text) > REMARK_MAX)
		return task_fail(t, 413,
		    "an answer's text holds at most %zu KB; send the rest as a "
		    "message",
		    REMARK_MAX / KB);
	if (text == NULL && strcmp(api_text(t, "option"), "reply") == 0)
		return task_fail(t, 400, "reply needs the text of your answer");
	if (chat_wake(t->worktree) == -1)
		return task_fail(t, 503,
		    "cannot open the chat; see toyonctl logs");
	return STEP_NEXT;
}

/* The agent is ended even if the mode stays: it may be in a plan mode of its
 * own. */
static enum step
approve(struct task *t)
{
	enum mode mode = mode_find(api_text(t, "option"));
	struct worktree *w = t->worktree;
	const char *why;

	if (mode == MODE_COUNT)
		return STEP_NEXT;

	xstrset(&w->plan, card_of(t)->text);
	if ((why = mode_change(w, mode)) != NULL)
		return task_fail(t, 500, "%s", why);
	agent_replace(w, "the user approved your plan");
	return STEP_NEXT;
}

static enum step
deliver(struct task *t)
{
	const struct card *c = card_of(t);
	struct msg m = msg_new(MSG_CARD_ANSWER, 0);

	msg_put_str(&m, c->id);
	msg_put_str(&m, ticket_of(c));
	msg_put_str(&m, c->kind->name);
	msg_put_str(&m, c->text);
	msg_put_str(&m, api_text(t, "option"));
	msg_put_str(&m, api_text(t, "text"));
	return chat_call(t, &m);
}

/* Only now, so that a card whose answer found no room stays open. */
static enum step
put_away(struct task *t)
{
	if (card_of(t) != NULL)
		card_withdraw(card_of(t), NULL);
	return STEP_NEXT;
}

/* No step waits before deliver, so the card is there until then. */
step_fn *const inquiry_plan_answer[] = { inquiry_check, approve, deliver,
	put_away, card_reply, NULL };
step_fn *const inquiry_answer[] = { inquiry_check, deliver, put_away,
	card_reply, NULL };
