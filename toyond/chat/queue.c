/* The user's messages and the turns that they start. */

#include <stdlib.h>

#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/queue.h"
#include "toyond/chat/report.h"
#include "toyond/chat/transcript.h"

struct message {
	json_int_t seq;
	char *text;
};

/* Oldest first. */
static struct message *waiting;
static size_t waiting_count;

static struct message current; /* whose seq is 0 between turns */
static char *failure;

struct recovery {
	bool past_turn;	    /* the last turn's row has been seen */
	json_int_t earlier; /* messages before that row, still to find */
};

static void
insert(size_t at, json_int_t seq, const char *text)
{
	waiting = xreallocarray(waiting, waiting_count + 1, sizeof(*waiting));
	for (size_t i = waiting_count++; i > at; i--)
		waiting[i] = waiting[i - 1];
	waiting[at] = (struct message){ seq, xstrdup(text) };
}

static json_int_t
number_of(const json_t *event, const char *key)
{
	return json_integer_value(json_object_get(event, key));
}

static bool
recover_event(const json_t *event, void *arg)
{
	struct recovery *r = arg;
	bool starts = decode_is(event, "type", "turn_start");
	const char *text = json_get_string(event, "text");

	if (decode_is(event, "type", "user") && text != NULL) {
		insert(0, number_of(event, "seq"), text);
		r->earlier--;
	} else if (!r->past_turn &&
	    (starts || decode_is(event, "type", "turn_end"))) {
		r->past_turn = true;
		r->earlier = number_of(event, "queued");
		current.seq = starts ? number_of(event, "message") : 0;
		xstrset(&failure, json_get_string(event, "error"));
	}
	return !r->past_turn || r->earlier > 0;
}

void
queue_recover(void)
{
	struct recovery recovery = { 0 };

	transcript_walk_back(recover_event, &recovery);
}

size_t
queue_waiting(void)
{
	return waiting_count;
}

bool
queue_in_turn(void)
{
	return current.seq != 0;
}

const char *
queue_failure(void)
{
	return failure != NULL ? failure : "";
}

json_int_t
queue_add(const char *text)
{
	json_int_t seq = report_durable_row(
	    "user", json_pack("{s:o}", "text", json_text(text)));

	if (seq != -1)
		insert(waiting_count, seq, text);
	return seq;
}

static json_t *
turn_fields(void)
{
	return json_pack("{s:I, s:I}", "message", current.seq, "queued",
	    (json_int_t)waiting_count);
}

const char *
queue_start_turn(void)
{
	current = waiting[0];
	waiting_count--;
	for (size_t i = 0; i < waiting_count; i++)
		waiting[i] = waiting[i + 1];
	xstrset(&failure, NULL);

	/* Durable, or after a power cut the agent would be sent it again. */
	if (report_durable_row("turn_start", turn_fields()) == -1)
		return NULL;
	return current.text;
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
	free(current.text);
	current = (struct message){ 0 };
}
