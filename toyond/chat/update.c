/* Turning the agent's account of its work into rows. */

#include "toyond/chat/update.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/report.h"
#include "toyond/chat/tool.h"

static void
record_piece(const char *type, const json_t *update)
{
	json_t *text = json_object_get(
	    json_object_get(update, "content"), "text");

	if (json_string_length(text) > 0)
		report_row(type, json_pack("{s:O}", "text", text));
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
record_tool(const json_t *update)
{
	if (json_get_string(update, "toolCallId") != NULL)
		tool_update(update);
}

static const struct {
	const char *name;
	void (*record)(const json_t *);
} kinds[] = {
	{ "agent_message_chunk", record_message },
	{ "agent_thought_chunk", record_thought },
	{ "tool_call", record_tool },
	{ "tool_call_update", record_tool },
};

void
update_record(const json_t *update)
{
	for (size_t i = 0; i < nitems(kinds); i++)
		if (decode_is(update, "sessionUpdate", kinds[i].name))
			kinds[i].record(update);
}
