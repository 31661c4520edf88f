/* The user's messages, Toyon's notes, and the turns that take them. */

#include "toyond/chat/queue.h"
#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/prompt.h"
#include "toyond/chat/report.h"
#include "toyond/chat/transcript.h"

/* Beyond this the oldest note is never sent. */
#define NOTES_MAX 32

/* Arrays of rows, oldest first. */
static json_t *waiting, *notes;

static json_t *current; /* the message of this turn, or NULL */
static char *failure;

struct recovery {
	bool past_turn; /* the last turn's row has been seen */

	/* How many before that row are still to find. */
	json_int_t messages, notes;
};

static json_int_t
number_of(const json_t *event, const char *key)
{
	return json_integer_value(json_object_get(event, key));
}

static void
recover_turn(struct recovery *r, const json_t *event, bool starts)
{
	r->past_turn = true;
	r->messages = number_of(event, "queued");
	r->notes = number_of(event, "notes");
	if (starts)
		current = json_pack(
		    "{s:I}", "seq", number_of(event, "message"));
	xstrset(&failure, json_get_string(event, "error"));
}

static bool
recover_event(const json_t *event, void *arg)
{
	struct recovery *r = arg;
	bool starts = decode_is(event, "type", "turn_start");
	bool has_text = json_get_string(event, "text") != NULL;

	if (decode_is(event, "type", "user") && has_text) {
		if (!r->past_turn || r->messages-- > 0)
			json_array_insert_new(
			    waiting, 0, json_deep_copy(event));
	} else if (decode_is(event, "type", "context") && has_text) {
		if ((!r->past_turn || r->notes-- > 0) &&
		    json_array_size(notes) < NOTES_MAX)
			json_array_insert_new(notes, 0, json_deep_copy(event));
	} else if (!r->past_turn &&
	    (starts || decode_is(event, "type", "turn_end")))
		recover_turn(r, event, starts);
	return !r->past_turn || r->messages > 0 || r->notes > 0;
}

void
queue_recover(void)
{
	struct recovery recovery = { 0 };

	waiting = json_array();
	notes = json_array();
	transcript_walk_back(recover_event, &recovery);
}

size_t
queue_waiting(void)
{
	return json_array_size(waiting);
}

bool
queue_in_turn(void)
{
	return current != NULL;
}

const char *
queue_failure(void)
{
	return failure != NULL ? failure : "";
}

static json_int_t
store(json_t *list, const char *type, json_t *fields)
{
	json_int_t seq = report_durable_row(type, json_incref(fields));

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

static json_t *
turn_fields(void)
{
	json_int_t held = (json_int_t)json_array_size(notes);

	return json_pack("{s:I, s:I, s:o*}", "message",
	    number_of(current, "seq"), "queued", (json_int_t)queue_waiting(),
	    "notes", held > 0 ? json_integer(held) : NULL);
}

static void
hand_over_notes(json_t *blocks)
{
	json_t *note;
	size_t i;

	json_array_foreach(notes, i, note)
		prompt_add_note(blocks, json_get_string(note, "text"));
	json_array_clear(notes);
}

const json_t *
queue_start_turn(json_t *blocks)
{
	current = json_incref(json_array_get(waiting, 0));
	json_array_remove(waiting, 0);
	xstrset(&failure, NULL);

	if (blocks != NULL && !prompt_is_command(current))
		hand_over_notes(blocks);
	if (blocks != NULL)
		prompt_add_message(blocks, current);

	/* Durable, or after a power cut the agent would be sent it again. */
	if (report_durable_row("turn_start", turn_fields()) == -1)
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
	json_decref(current);
	current = NULL;
}
