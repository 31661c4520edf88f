/* The user's messages, Toyon's notes, and the turns that take them. */

#include <string.h>

#include "lib/hex.h"
#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/picture.h"
#include "toyond/chat/prompt.h"
#include "toyond/chat/queue.h"
#include "toyond/chat/report.h"
#include "toyond/chat/transcript.h"

/* Beyond this the oldest note is never sent. */
#define NOTES_MAX 100

/* Arrays of rows, oldest first. */
static json_t *waiting, *notes;

static json_t *current;	   /* the message of this turn, or NULL */
static json_t *answer;	   /* the note that starts the next, or NULL */
static struct strv grants; /* digests, for this turn */
static char *failure;
static json_int_t turns; /* that have started */

struct recovery {
	bool past_turn;	 /* the last turn's row has been seen */
	bool counted;	 /* or a later row with the counts */
	json_t *steered; /* seqs of messages that wait no more */

	/* How many before the row with the counts are still to find. */
	json_int_t messages, notes;
};

static void
recover_counts(struct recovery *r, const json_t *event)
{
	if (r->counted)
		return;
	r->counted = true;
	r->messages = json_get_integer(event, "queued");
	r->notes = json_get_integer(event, "notes");
}

static void
recover_turn(struct recovery *r, const json_t *event)
{
	recover_counts(r, event);
	r->past_turn = true;
	turns = json_get_integer(event, "turn");
	if (decode_is(event, "type", "turn_start"))
		current = json_pack("{s:I}", "seq",
		    json_get_integer(event, "message"));
	xstrset(&failure, json_get_string(event, "error"));
}

static void
recover_message(struct recovery *r, const json_t *event)
{
	json_t *seq;
	size_t i;

	json_array_foreach(r->steered, i, seq)
		if (json_integer_value(seq) == json_get_integer(event, "seq"))
			return;
	if (!r->counted || r->messages-- > 0)
		json_array_insert_new(waiting, 0, json_deep_copy(event));
}

static void
recover_note(struct recovery *r, const json_t *event)
{
	if ((!r->counted || r->notes-- > 0) &&
	    json_array_size(notes) < NOTES_MAX)
		json_array_insert_new(notes, 0, json_deep_copy(event));
	if (!r->past_turn && answer == NULL && json_get_flag(event, "resumes"))
		answer = json_deep_copy(event);
}

static bool
recover_event(const json_t *event, void *arg)
{
	struct recovery *r = arg;
	bool has_text = json_get_string(event, "text") != NULL;

	if (decode_is(event, "type", "user") && has_text)
		recover_message(r, event);
	else if (decode_is(event, "type", "context") && has_text)
		recover_note(r, event);
	else if (decode_is(event, "type", "steered")) {
		recover_counts(r, event);
		json_array_append(r->steered,
		    json_object_get(event, "message"));
	} else if (!r->past_turn &&
	    (decode_is(event, "type", "turn_start") ||
		decode_is(event, "type", "turn_end")))
		recover_turn(r, event);
	return !r->past_turn || r->messages > 0 || r->notes > 0;
}

void
queue_recover(void)
{
	struct recovery recovery = { .steered = json_array() };

	waiting = json_array();
	notes = json_array();
	transcript_walk_back(recover_event, &recovery);
	json_decref(recovery.steered);
}

bool
queue_has_work(void)
{
	return answer != NULL || queue_waiting() > 0;
}

size_t
queue_waiting(void)
{
	return json_array_size(waiting);
}

const json_t *
queue_current(void)
{
	return current;
}

bool
queue_in_turn(void)
{
	return current != NULL;
}

uint32_t
queue_next_turn(void)
{
	return (uint32_t)turns + 1;
}

const char *
queue_failure(void)
{
	return failure != NULL ? failure : "";
}

static json_int_t
store(json_t *list, const char *type, json_t *fields)
{
	json_int_t seq = report_try_row(type, json_incref(fields));

	if (seq != -1) {
		json_object_set_new(fields, "seq", json_integer(seq));
		json_array_append(list, fields);
	}
	json_decref(fields);
	return seq;
}

json_int_t
queue_add(json_t *fields)
{
	return store(waiting, "user", fields);
}

json_int_t
queue_add_note(json_t *fields)
{
	if (json_array_size(notes) == NOTES_MAX)
		json_array_remove(notes, 0);
	return store(notes, "context", fields);
}

/* A new string, or NULL for NULL. */
static json_t *
digest_of(const char *text)
{
	char *hex = text != NULL ? hex_digest(text, strlen(text), 64) : NULL;
	json_t *digest = json_string(hex);

	free(hex);
	return digest;
}

bool
queue_add_answer(const char *text, const char *granted)
{
	if (queue_add_note(json_pack("{s:o, s:b, s:o*}", "text",
		json_text(text), "resumes", true, "grant",
		digest_of(granted))) == -1)
		return false;

	json_decref(answer);
	answer = json_incref(json_array_get(notes, json_array_size(notes) - 1));
	return true;
}

bool
queue_spend_grant(const char *described)
{
	json_t *digest = digest_of(described);
	bool had = strv_remove(&grants, json_string_value(digest));

	json_decref(digest);
	return had;
}

static json_t *
counts_for(json_int_t message)
{
	json_int_t held = (json_int_t)json_array_size(notes);

	return json_pack("{s:I, s:I, s:o*}", "message", message, "queued",
	    (json_int_t)queue_waiting(), "notes",
	    held > 0 ? json_integer(held) : NULL);
}

static json_t *
turn_fields(void)
{
	json_t *fields = counts_for(json_get_integer(current, "seq"));

	json_object_set_new(fields, "turn", json_integer(turns));
	return fields;
}

const json_t *
queue_next(void)
{
	return answer == NULL ? json_array_get(waiting, 0) : NULL;
}

const json_t *
queue_first_steering(void)
{
	json_t *message;
	size_t i;

	json_array_foreach(waiting, i, message)
		if (json_get_flag(message, "steer") &&
		    !prompt_is_command(message))
			return message;
	return NULL;
}

void
queue_steered(json_int_t seq)
{
	for (size_t i = 0; i < queue_waiting(); i++) {
		if (json_get_integer(json_array_get(waiting, i), "seq") != seq)
			continue;
		json_array_remove(waiting, i);
		report_durable_row("steered", counts_for(seq));
	}
}

static void
hand_over_notes(json_t *blocks)
{
	const char *grant;
	json_t *note;
	size_t i;

	json_array_foreach(notes, i, note) {
		prompt_add_note(blocks, json_get_string(note, "text"));
		if ((grant = json_get_string(note, "grant")) != NULL)
			strv_add(&grants, grant);
	}
	json_array_clear(notes);
}

const json_t *
queue_start_turn(json_t *blocks)
{
	bool has_message = answer == NULL;

	current = has_message ? json_incref(json_array_get(waiting, 0)) :
				answer;
	answer = NULL;
	if (has_message)
		json_array_remove(waiting, 0);
	turns++;
	xstrset(&failure, NULL);

	if (blocks != NULL && !prompt_is_command(current))
		hand_over_notes(blocks);
	if (blocks != NULL && has_message) {
		picture_hand_over(blocks, current);
		prompt_add_message(blocks, current);
	}

	/* Durable, or after a power cut the agent would be sent it again. */
	if (report_try_row("turn_start", turn_fields()) == -1)
		return NULL;
	return current;
}

void
queue_end_turn(const char *reason, const char *error)
{
	json_t *fields = turn_fields();

	json_object_set_new(fields, "reason", json_text(reason));
	if (error != NULL)
		json_object_set_new(fields, "error", json_text(error));
	report_durable_row("turn_end", fields);

	xstrset(&failure, error);
	strv_free(&grants);
	json_decref(current);
	current = NULL;
}
