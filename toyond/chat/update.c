/* Turning the agent's account of its work into rows. */

#include <string.h>

#include "toyond/chat/decode.h"
#include "toyond/chat/offer.h"
#include "toyond/chat/plan.h"
#include "toyond/chat/report.h"
#include "toyond/chat/tool.h"
#include "toyond/chat/update.h"

#define TODO_MAX 200
#define WORDS_MAX KB

static json_t *usage;

/* The kind and the id of the message that the last row was a piece of. */
static json_t *speaking;

static void
end_message(void)
{
	json_decref(speaking);
	speaking = NULL;
}

/*
 * What is not text is named, so that the user knows that there was something.
 */
static json_t *
words_of(const json_t *block)
{
	const json_t *resource = json_object_get(block, "resource");
	const json_t *holder = resource != NULL ? resource : block;
	const char *uri = json_get_string(holder, "uri");

	if (json_get_string(holder, "text") != NULL)
		return json_incref(json_object_get(holder, "text"));
	if (decode_is(block, "type", "image"))
		return json_string("[a picture]");
	if (decode_is(block, "type", "audio"))
		return json_string("[a sound]");
	return uri != NULL ? decode_excerpt(uri, WORDS_MAX) : NULL;
}

/* Readers join the pieces, so one message must not run into the next. */
static bool
begins_another(const char *type, const json_t *update)
{
	const char *id = json_get_string(update, "messageId");
	bool another = id != NULL && json_get_string(speaking, type) != NULL &&
	    !decode_is(speaking, type, id);

	end_message();
	speaking = json_pack("{s:s*}", type, id);
	return another;
}

static void
write_piece(const char *type, json_t *text)
{
	if (strcmp(type, "agent") == 0)
		plan_hear(json_string_value(text));
	report_row(type, json_pack("{s:o}", "text", text));
}

static void
record_piece(const char *type, const json_t *update)
{
	json_t *text = words_of(json_object_get(update, "content"));

	if (json_string_length(text) == 0) {
		json_decref(text);
		return;
	}
	if (begins_another(type, update))
		write_piece(type, json_string("\n\n"));
	write_piece(type, text);
}

static void
record_message(const json_t *update)
{
	record_piece("agent", update);
}

static void
record_thought(const json_t *update)
{
	record_piece("thought", update);
}

static void
write_todo(const json_t *entries)
{
	json_t *items = json_array(), *entry;
	const char *text, *status;
	size_t i;

	json_array_foreach(entries, i, entry)
		if (i < TODO_MAX &&
		    json_unpack(entry, "{s:s, s:s}", "content", &text, "status",
			&status) == 0)
			json_array_append_new(items,
			    json_pack("{s:o, s:o}", "text",
				decode_excerpt(text, WORDS_MAX), "status",
				decode_excerpt(status, WORDS_MAX)));
	report_row("todo", json_pack("{s:o}", "items", items));
}

static void
record_todo(const json_t *update)
{
	write_todo(json_object_get(update, "entries"));
}

static void
record_tool(const json_t *update)
{
	const json_t *todos = json_object_get(json_object_get(update,
						  "rawInput"),
	    "todos");
	const struct tool *tool = NULL;

	end_message();
	if (json_get_string(update, "toolCallId") != NULL)
		tool = tool_update(update);

	/* The request to approve a plan can overtake the plan's text. */
	if (tool != NULL && tool->concluded && plan_offered())
		plan_offer(json_string_value(tool->plan));
	if (decode_is(update, "sessionUpdate", "tool_call"))
		plan_break();

	/* OpenCode tells of its list only as the input of this tool. */
	if (decode_is(update, "title", "todowrite") && json_is_array(todos))
		write_todo(todos);
}

static void
note_usage(const json_t *update)
{
	const json_t *cost = json_object_get(update, "cost");
	const char *currency = json_get_string(cost, "currency");

	if (usage == NULL)
		usage = json_object();
	for (const char *const *key = ARGV("used", "size"); *key != NULL; key++)
		if (json_is_integer(json_object_get(update, *key)))
			json_object_set(usage, *key,
			    json_object_get(update, *key));
	if (currency != NULL &&
	    json_is_number(json_object_get(cost, "amount"))) {
		json_object_set(usage, "cost", json_object_get(cost, "amount"));
		json_object_set_new(usage, "currency",
		    decode_excerpt(currency, WORDS_MAX));
	}
}

void
update_end_turn(void)
{
	if (usage != NULL)
		report_row("usage", usage);
	usage = NULL;
	end_message();
}

static const struct {
	const char *name;
	void (*record)(const json_t *);
} kinds[] = {
	{ "agent_message_chunk", record_message },
	{ "agent_thought_chunk", record_thought },
	{ "tool_call", record_tool },
	{ "tool_call_update", record_tool },
	{ "plan", record_todo },
	{ "usage_update", note_usage },
	{ "available_commands_update", offer_commands },
	{ "config_option_update", offer_options },
};

void
update_record(const json_t *update)
{
	for (size_t i = 0; i < nitems(kinds); i++)
		if (decode_is(update, "sessionUpdate", kinds[i].name))
			kinds[i].record(update);
}
