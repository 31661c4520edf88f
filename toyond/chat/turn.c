/* Turns: the agent is given the user's messages one at a time, in order. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/chat/prompt.h"
#include "toyond/chat/queue.h"
#include "toyond/chat/report.h"
#include "toyond/chat/session.h"
#include "toyond/chat/turn.h"

#define MESSAGE_MAX (4 * MB)
#define WAITING_MAX 100

/* How often an agent that is stopped while it starts is started again. */
#define RESTARTS_MAX 3

/* The requests to cancel this turn. */
static uint32_t *cancels;
static size_t cancel_count;

static unsigned restarts;

static void
tell_state(void)
{
	bool busy = queue_in_turn() || queue_waiting() > 0;
	struct msg m = msg_new(MSG_CHAT_STATE, 0);

	msg_put_bool(&m, busy);
	msg_put_str(&m, busy ? "" : queue_failure());
	report_send(&m);
}

/* With no turn under way, this ends that of the first message that waits. */
static void
end_turn(const char *reason, const char *error)
{
	if (!queue_in_turn())
		queue_start_turn(NULL);
	if (error != NULL)
		report_text("error", "%s", error);
	queue_end_turn(error != NULL ? "failed" : reason, error);
	restarts = 0;

	tell_state();
	for (size_t i = 0; i < cancel_count; i++)
		report_done(cancels[i], NULL);
	cancel_count = 0;
}

static void
advance(void)
{
	while (!queue_in_turn() && queue_waiting() > 0 && session_want()) {
		json_t *blocks = json_array();
		const json_t *message = queue_start_turn(blocks);
		char *why;

		if (message != NULL) {
			session_prompt(blocks, prompt_is_command(message));
			return;
		}
		json_decref(blocks);
		why = xasprintf(
		    "cannot add to the transcript: %s", strerror(errno));
		end_turn(NULL, why);
		free(why);
	}
}

static void
agent_answered(const char *reason, const char *error)
{
	/* Some agents report a cancel as an error. */
	if (cancel_count > 0 && error != NULL)
		end_turn("cancelled", NULL);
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
	bool awaited = !end->was_ready && queue_waiting() > 0;

	if (queue_in_turn() ||
	    (awaited && (end->failure || ++restarts > RESTARTS_MAX)))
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

void
turn_init(struct conversation *conversation)
{
	session_init(conversation, &listener);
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
		report_failed(
		    id, "cannot store the message: %s", strerror(errno));
	else {
		tell_state();
		result = xasprintf("%" JSON_INTEGER_FORMAT, seq);
		report_done(id, result);
		free(result);
		advance();
	}
	json_decref(fields);
}

void
turn_cancel(uint32_t id)
{
	if (!queue_in_turn() && queue_waiting() == 0) {
		report_done(id, NULL);
		return;
	}

	cancels = xreallocarray(cancels, cancel_count + 1, sizeof(*cancels));
	cancels[cancel_count++] = id;
	if (queue_in_turn())
		session_cancel();
	else
		end_turn("cancelled", NULL);
}
