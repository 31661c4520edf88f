/* Turning the agent's account of its work into rows. */

#include "toyond/chat/update.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/offer.h"
#include "toyond/chat/plan.h"
#include "toyond/chat/report.h"
#include "toyond/chat/tool.h"

#define TODO_MAX 200
#define WORDS_MAX KB

static json_t *usage;

static void
record_piece(const char *type, const json_t *update)
{
	json_t *text = json_object_get(json_object_get(update, "content"),
	    "text");

	if (json_string_length(text) > 0)
		report_row(type, json_pack("{s:O}", "text", text));
}

static void
record_message(const json_t *update)
{
	const char *text = json_get_string(json_object_get(update, "content"),
	    "text");

	record_piece("agent", update);
	if (text != NULL)
		plan_hear(text);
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
