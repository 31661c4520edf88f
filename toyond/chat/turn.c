/* Turns: the agent is given the user's messages one at a time, in order. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/failure.h"
#include "toyond/chat/permission.h"
#include "toyond/chat/picture.h"
#include "toyond/chat/plan.h"
#include "toyond/chat/prompt.h"
#include "toyond/chat/queue.h"
#include "toyond/chat/quota.h"
#include "toyond/chat/report.h"
#include "toyond/chat/session.h"
#include "toyond/chat/steer.h"
#include "toyond/chat/ticket.h"
#include "toyond/chat/tool.h"
#include "toyond/chat/turn.h"
#include "toyond/chat/update.h"

#define WAITING_MAX 100

/* How often an agent that is stopped while it starts is started again. */
#define RESTARTS_MAX 3

/* How often in one turn an agent that gives up at a refusal is sent on. */
#define NUDGES_MAX 20

#define QUOTE_MAX (64 * KB)

static const struct conversation *conversation;

/* The requests to cancel this turn. */
static uint32_t *cancels;
static size_t cancel_count;

static struct turn {
	const json_t *start; /* the row that began it */
	unsigned restarts, nudges;
	char *paused; /* while its agent is replaced: why */
} turn;

/* The turn whose checkpoint was last asked for, and whether it is taken. */
static uint32_t checkpoint_turn;
static bool checkpoint_taken;

/* A card whose agent has gone holds up the chat as its agent would have. */
static bool
can_start(void)
{
	return queue_has_work() && !ticket_any_orphan() &&
	    report_trouble() == NULL;
}

static void
tell_state(void)
{
	bool busy = queue_in_turn() || can_start();
	const char *failure = report_trouble() != NULL ? report_trouble() :
							 queue_failure();
	struct msg m = msg_new(MSG_CHAT_STATE, 0);

	msg_put_bool(&m, busy);
	msg_put_str(&m, busy ? "" : failure);
	report_send(&m);
}

/* What could not be said during the turn goes with the next. */
static void
keep_remarks(void)
{
	char *remarks = steer_take_remarks();

	if (remarks != NULL)
		queue_add_note(json_pack("{s:o}", "text", json_text(remarks)));
	free(remarks);
}

/* A message that waits is an answer to the plan already. */
static bool
ends_in_plan(const char *reason)
{
	if (cancel_count > 0 || queue_has_work() || turn.start == NULL)
		return false;
	return plan_offered() ||
	    (conversation->mode == MODE_PLAN &&
		!prompt_is_command(turn.start) &&
		strcmp(reason, "end_turn") == 0);
}

/* With no turn under way, this ends the one that was to come. */
static void
end_turn(const char *reason, const char *error)
{
	if (!queue_in_turn())
		queue_start_turn(NULL);
	if (error != NULL)
		failure_report(error, queue_current());
	else if (ends_in_plan(reason))
		plan_raise();
	keep_remarks();
	update_end_turn();
	queue_end_turn(error != NULL ? "failed" : reason, error);

	/* An agent's word that it has stopped a command is worth nothing. */
	if (tool_take_ran() && cancel_count > 0)
		session_stop();
	permission_take_refused();
	plan_forget();
	free(turn.paused);
	turn = (struct turn){ 0 };

	tell_state();
	for (size_t i = 0; i < cancel_count; i++)
		report_done(cancels[i], NULL);
	cancel_count = 0;
}

/* Prompts it again within the turn, with what it has yet to be told. */
static void
send_on(const char *note)
{
	char *remarks = steer_take_remarks();
	json_t *blocks = json_array();

	if (remarks != NULL)
		prompt_add_note(blocks, remarks);
	prompt_add_note(blocks, note);
	session_prompt(blocks, false);
	free(remarks);
}

/* The last process may have ended before it had stored the message. */
static void
carry_on(void)
{
	json_t *quote = decode_excerpt(json_get_string(turn.start, "text"),
	    QUOTE_MAX);
	char *note = xasprintf("You were restarted, because %s. What was "
			       "running was cut off. Go on from where you "
			       "were with this:\n\n%s",
	    turn.paused, json_string_value(quote));

	xstrset(&turn.paused, NULL);
	send_on(note);
	json_decref(quote);
	free(note);
}

/* Asks for the next turn's checkpoint, unless it has been asked for. */
static bool
has_checkpoint(void)
{
	struct msg m = msg_new(MSG_CHECKPOINT_WANTED, queue_next_turn());

	if (checkpoint_turn != m.id) {
		checkpoint_turn = m.id;
		checkpoint_taken = false;
		report_send(&m);
	}
	return checkpoint_taken;
}

static bool
all_is_ready(void)
{
	return !steer_undecided() && session_want() &&
	    (!session_takes_pictures() || picture_gather(queue_next())) &&
	    has_checkpoint();
}

static void
advance(void)
{
	if (turn.paused != NULL && session_want())
		carry_on();

	while (!queue_in_turn() && can_start() && all_is_ready()) {
		json_t *blocks = json_array();
		char *why;

		plan_forget();
		quota_renew();
		if ((turn.start = queue_start_turn(blocks)) != NULL) {
			session_prompt(blocks, prompt_is_command(turn.start));
			return;
		}
		json_decref(blocks);
		why = xasprintf("cannot add to the transcript: %s",
		    strerror(errno));
		end_turn(NULL, why);
		free(why);
	}
}

void
turn_proceed(void)
{
	tell_state();
	advance();
}

/* Some agents take a refused request for the end of the turn. */
static bool
gave_up(const char *reason)
{
	return permission_take_refused() && strcmp(reason, "cancelled") == 0 &&
	    turn.nudges++ < NUDGES_MAX && session_want();
}

/* The user may send nothing more, having said it all on a card. */
static bool
missed_user(const char *reason)
{
	return steer_overdue() && strcmp(reason, "end_turn") == 0 &&
	    !queue_has_work() && session_want();
}

static void
agent_answered(const char *reason, const char *error)
{
	/* Some agents report a cancel as an error. */
	if (cancel_count > 0)
		end_turn(error != NULL ? "cancelled" : reason, NULL);
	else if (plan_offered())
		end_turn("end_turn", NULL);
	else if (error == NULL && gave_up(reason))
		send_on("Your last request was not allowed, but the user has "
			"not stopped you. Go on with the task without it.");
	else if (error == NULL && missed_user(reason))
		send_on("That could not reach you sooner. Act on it now.");
	else
		end_turn(reason, error);
	advance();
}

static void
cut_off(const char *why, bool failure)
{
	if (failure && cancel_count == 0) {
		end_turn(NULL, why);
		return;
	}
	report_text("note", "The turn was cut off: %s",
	    why != NULL ? why : "the agent stopped");
	end_turn(cancel_count > 0 ? "cancelled" : "interrupted", NULL);
}

static void
agent_ended(const struct session_end *end)
{
	bool awaited = !end->was_ready && can_start() && !end->again;

	if (queue_in_turn() && end->again && cancel_count == 0 &&
	    !ticket_any_orphan()) {
		plan_forget();
		xstrset(&turn.paused, end->why);
	} else if (queue_in_turn() ||
	    (awaited && (end->failure || ++turn.restarts > RESTARTS_MAX)))
		cut_off(end->why, end->failure);
	else if (end->failure)
		report_text("error", "%s", end->why);
	advance();
}

static const struct session_listener listener = {
	.ready = advance,
	.answered = agent_answered,
	.ended = agent_ended,
};

/*
 * No agent works on unseen.  Telling the state keeps the engine from ending
 * this process as idle, and the held rows with it.
 */
static void
trouble_changed(void)
{
	if (report_trouble() != NULL && queue_in_turn())
		session_fail(report_trouble());
	turn_proceed();
}

void
turn_init(struct conversation *c)
{
	conversation = c;
	report_on_trouble(trouble_changed);
	session_init(c, &listener);
	steer_init(turn_proceed);
	queue_recover();

	if (queue_in_turn())
		cut_off("Toyon stopped while the agent was working", false);
	else
		tell_state();
	advance();
}

void
turn_send(uint32_t id, json_t *fields)
{
	json_int_t seq;
	char *result;

	if (json_string_length(json_object_get(fields, "text")) > MESSAGE_MAX)
		report_failed(id,
		    "the message is over %zu MB; put it in a file in the "
		    "worktree and name that",
		    MESSAGE_MAX / MB);
	else if (queue_waiting() >= WAITING_MAX)
		report_failed(id,
		    "%d messages are waiting already; let the agent catch up",
		    WAITING_MAX);
	else if ((seq = queue_add(json_incref(fields))) == -1)
		report_failed(id, "cannot store the message: %s",
		    strerror(errno));
	else {
		if (json_object_get(fields, "from") == NULL)
			ticket_withdraw_orphans("you sent a message instead");
		steer_advance();
		tell_state();
		result = xasprintf("%" JSON_INTEGER_FORMAT, seq);
		report_done(id, result);
		free(result);
		advance();
	}
	json_decref(fields);
}

void
turn_checkpointed(uint32_t number)
{
	if (number == checkpoint_turn) {
		checkpoint_taken = true;
		advance();
	}
}

void
turn_cancel(uint32_t id)
{
	bool held_up = ticket_any_orphan();

	session_cancel();
	if (!queue_in_turn() && steer_undecided())
		session_stop();
	ticket_withdraw_orphans("it was cancelled");
	if (!queue_in_turn() && (held_up || !queue_has_work())) {
		turn_proceed();
		report_done(id, NULL);
		return;
	}

	cancels = xreallocarray(cancels, cancel_count + 1, sizeof(*cancels));
	cancels[cancel_count++] = id;
	if (!queue_in_turn() || turn.paused != NULL)
		end_turn("cancelled", NULL);
}
