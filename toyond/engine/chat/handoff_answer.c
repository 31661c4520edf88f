/* What the answer to a handoff sets going. */

#include <string.h>

#include "lib/terms/mode.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/handoff.h"
#include "toyond/engine/chat/inquiry.h"
#include "toyond/engine/chat/piece.h"
#include "toyond/engine/helper.h"
#include "toyond/engine/worktree/worktree.h"

/* A kill in ask_again leaves two cards for one handoff. */
static enum step
withdraw_twin(struct task *t)
{
	const struct card *own = card_of(t);
	struct card *c;

	TAILQ_FOREACH(c, &cards, entry)
		if (c != own && c->kind == own->kind &&
		    json_equal(json_object_get(c->detail, "handoff"),
			json_object_get(own->detail, "handoff"))) {
			card_withdraw(c, "another card asks the same");
			break;
		}
	return STEP_NEXT;
}

static enum step
catch_up(struct task *t)
{
	struct place at;
	bool news = false;

	if (!piece_locate(t, &at))
		return STEP_END;

	for (size_t i = 0; i < at.h.count; i++) {
		piece_go_to(&at, i);
		if (at.piece->progress == PIECE_BEGUN &&
		    piece_has_arrived(&at)) {
			piece_note_delivery(&at);
			news = true;
		}
	}
	return news ? piece_store(t, &at) : STEP_NEXT;
}

/* Under a new id, so that an answer to what was read before cannot count. */
static enum step
ask_again(struct task *t, struct place *at)
{
	enum mode said = at->piece->mode;
	const struct card *c;
	const char *why;

	at->piece->worktree = piece_recipient(at)->id;
	if ((c = handoff_raise(&at->h, t->worktree, &why)) == NULL)
		return task_fail(t, 500, "%s", why);

	task_fail(t, 409,
	    "piece %zu would now run in %s mode, not in %s as the card said; "
	    "card %s asks again",
	    at->number, mode_name(at->piece->mode), mode_name(said), c->id);
	card_withdraw(at->card, "a mode changed, so a new card asks again");
	return STEP_END;
}

/* Whether the pieces that are left can still go where the card said. */
static enum step
check_card(struct task *t)
{
	const struct worktree *w;
	struct place at;

	if (!piece_locate(t, &at))
		return STEP_END;

	for (size_t i = 0; i < at.h.count; i++) {
		piece_go_to(&at, i);
		if (at.piece->progress != PIECE_DELIVERED &&
		    at.piece->to != TO_NEW &&
		    ((w = piece_recipient(&at)) == NULL ||
			w->phase != PHASE_READY))
			return task_fail(t, 409,
			    "piece %zu is for %s, which has been archived or "
			    "removed; restore it, or decline",
			    at.number, at.piece->worktree);
	}

	for (size_t i = 0; i < at.h.count; i++) {
		piece_go_to(&at, i);
		if (at.piece->progress != PIECE_DELIVERED &&
		    (w = piece_recipient(&at)) != NULL &&
		    w->mode < at.piece->mode)
			return ask_again(t, &at);
	}
	return STEP_NEXT;
}

/* Takes args.  The next step must be await_helper. */
static enum step
run_helper(struct task *t, step_fn *const *steps, struct worktree *w,
    json_t *args)
{
	struct task *helper = helper_new(t, steps);

	helper->worktree = w;
	json_object_update_new(helper->args, args);
	json_object_set_new(t->args, "helper", json_integer(helper->id));
	return STEP_NEXT;
}

static bool
is_being_helped(const struct task *t)
{
	return task_exists((uint32_t)json_get_integer(t->args, "helper"));
}

static enum step
await_helper(struct task *t)
{
	if (is_being_helped(t))
		return task_wait(t, t);
	if (helper_failure(t) == NULL)
		return STEP_NEXT;
	return task_fail(t, 409,
	    "piece %zu did not start: %s\nApprove again to go on from there, "
	    "or decline to leave the rest",
	    (size_t)t->mark + 1, helper_failure(t));
}

static enum step
mark_begun(struct task *t)
{
	struct place at;

	if (!piece_locate(t, &at))
		return STEP_END;
	at.piece->progress = PIECE_BEGUN;
	return piece_store(t, &at);
}

static enum step
remove_half_made(struct task *t)
{
	struct worktree *w;
	struct place at;
	const char *why;

	if (!piece_locate(t, &at))
		return STEP_END;
	if (at.piece->to != TO_NEW || (w = piece_recipient(&at)) == NULL ||
	    w->phase != PHASE_BROKEN)
		return STEP_NEXT;

	xstrset(&w->piece, "");
	if ((why = worktree_save(w)) != NULL)
		return task_fail(t, 500, "%s", why);
	return run_helper(t, op_remove, w, json_pack("{sb}", "force", true));
}

/* If it cannot be removed it stays listed, and holds nothing up. */
static enum step
await_removal(struct task *t)
{
	json_object_del(t->args, "failure");
	return await_helper(t);
}

static enum step
make_worktree(struct task *t)
{
	const struct worktree *sender = t->worktree;
	struct place at;
	enum mode mode;

	if (!piece_locate(t, &at))
		return STEP_END;
	if (at.piece->to != TO_NEW || piece_recipient(&at) != NULL)
		return STEP_NEXT;

	/* The stricter of what the card said and what the sender has now. */
	if ((mode = handoff_mode(at.piece, sender)) < at.piece->mode)
		mode = at.piece->mode;
	return run_helper(t, op_create, NULL,
	    json_pack("{so ss ss so ss ss ss ss}", "effort",
		json_text(sender->effort), "project", at.piece->project,
		"agent", sender->agent, "model", json_text(sender->model),
		"mode", mode_name(mode), "title", at.piece->title, "plan",
		at.piece->text, "piece", at.key));
}

static enum step
leave_plan(struct task *t)
{
	struct place at;

	if (!piece_locate(t, &at))
		return STEP_END;
	if (at.piece->to != TO_HERE || at.h.mode != MODE_PLAN ||
	    t->worktree->mode != MODE_PLAN)
		return STEP_NEXT;
	return run_helper(t, op_mode, t->worktree,
	    json_pack("{ss}", "mode", mode_name(at.piece->mode)));
}

static enum step
send_piece(struct task *t)
{
	struct buf text = { 0 };
	struct worktree *w;
	struct place at;
	json_t *args;

	if (!piece_locate(t, &at))
		return STEP_END;
	if ((w = piece_recipient(&at)) == NULL)
		return task_fail(t, 409,
		    "the worktree for piece %zu has been removed", at.number);

	buf_addf(&text, "%s\n\n%s", at.piece->title, at.piece->text);
	if (at.piece->to == TO_NEW && at.h.count > 1)
		buf_addf(&text,
		    "\n\nThat is your piece of this plan. Others do the "
		    "rest.\n\n%s",
		    at.h.plan);
	args = json_pack("{ss ss ss}", "text", buf_str(&text), "sender",
	    t->worktree->id, "piece", at.key);
	buf_free(&text);
	return run_helper(t, op_send, w, args);
}

static enum step
mark_delivered(struct task *t)
{
	struct place at;

	if (!piece_locate(t, &at))
		return STEP_END;
	if (piece_recipient(&at) != NULL)
		piece_note_delivery(&at);
	at.piece->progress = PIECE_DELIVERED;
	return piece_store(t, &at);
}

/* In Toyon's voice, so it repeats nothing that an agent wrote. */
static void
tell_sender(struct task *t, const struct handoff *h, bool approved)
{
	struct buf text = { 0 };

	buf_addf(&text, "The user %s your handoff on card %s.",
	    approved ? "approved" : "declined", api_text(t, "card"));
	for (size_t i = 0; i < h->count; i++) {
		const struct piece *p = &h->pieces[i];

		buf_addf(&text, " Piece %zu ", i + 1);
		if (p->progress != PIECE_DELIVERED && !approved)
			buf_adds(&text, "was not started.");
		else if (p->to == TO_HERE)
			buf_adds(&text, "comes to you as a message.");
		else
			buf_addf(&text, "went to worktree %s.", p->worktree);
	}
	if (api_text(t, "text") != NULL)
		buf_addf(&text, " The user says: %s", api_text(t, "text"));

	chat_context(t->worktree, buf_str(&text));
	buf_free(&text);
}

static step_fn take_next_piece;

static step_fn *const deliver[] = {
	check_card,
	mark_begun,
	remove_half_made,
	await_removal,
	make_worktree,
	await_helper,
	leave_plan,
	await_helper,
	check_card,
	send_piece,
	await_helper,
	mark_delivered,
	take_next_piece,
	NULL,
};

static step_fn *const conclude[] = { card_settle, chat_flush, card_reply,
	NULL };

static bool
choose_piece(struct task *t, const struct handoff *h, bool own)
{
	for (size_t i = 0; i < h->count; i++)
		if (h->pieces[i].progress != PIECE_DELIVERED &&
		    (h->pieces[i].to == TO_HERE) == own) {
			t->mark = i;
			return true;
		}
	return false;
}

/* The sender's own come last, so that it starts knowing where the rest went. */
static enum step
take_next_piece(struct task *t)
{
	bool approved = strcmp(api_text(t, "option"), "approve") == 0;
	struct place at;

	if (!piece_locate(t, &at))
		return STEP_END;
	if (approved && choose_piece(t, &at.h, false))
		return task_continue(t, deliver);

	if (!api_flag(t, "told"))
		tell_sender(t, &at.h, approved);
	json_object_set_new(t->args, "told", json_true());

	return task_continue(t,
	    approved && choose_piece(t, &at.h, true) ? deliver : conclude);
}

step_fn *const handoff_answer[] = { inquiry_check, withdraw_twin, catch_up,
	take_next_piece, NULL };
