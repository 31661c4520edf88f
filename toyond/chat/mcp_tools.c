/* Toyon's own tools, as an agent sees them. */

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/chat/mcp_tools.h"

/* Takes the properties and the list of those required, which may be NULL. */
static json_t *
object_schema(json_t *properties, json_t *required)
{
	return json_pack("{ss so so* sb}", "type", "object", "properties",
	    properties, "required", required, "additionalProperties", false);
}

static json_t *
text_schema(const char *description)
{
	return json_pack("{ss ss}", "type", "string", "description",
	    description);
}

/*
 * By these an agent decides whether to ask before a call, and whether a plan
 * may make one.  A handoff by itself only puts a question to the user.
 */
static json_t *
description(const char *title, const char *text, json_t *schema)
{
	return json_pack("{ss ss so s{sb sb sb}}", "title", title,
	    "description", text, "inputSchema", schema, "annotations",
	    "readOnlyHint", true, "destructiveHint", false, "openWorldHint",
	    false);
}

static json_t *
describe_worktrees(void)
{
	return description("List this project's worktrees",
	    "Lists this project's worktrees, archived ones too, oldest first. "
	    "Each has its id, title, branch, agent, mode and state, whether it "
	    "is yours, and its transcript: the path of a file that you can "
	    "read, with that chat's events as JSON, one a line. Use it to "
	    "learn what other agents have done or are doing.",
	    object_schema(json_object(), NULL));
}

static json_t *
piece_schema(void)
{
	json_t *to = text_schema(
	    "here: you do it next, in this worktree. new: another agent does "
	    "it in a fresh worktree, which has none of your unlanded work. "
	    "worktree: it goes to the agent of a worktree that exists.");

	json_object_set_new(to, "enum",
	    json_pack("[sss]", "here", "new", "worktree"));
	return object_schema(
	    json_pack("{so so so so so}", "title",
		text_schema("One short line."), "text",
		text_schema("All that its agent needs to know, which has not "
			    "seen this chat."),
		"to", to, "project",
		text_schema("Only with new, for a project other than this one: "
			    "its path, or its folder's name. The user must "
			    "have opened it in Toyon."),
		"worktree", text_schema("Only with worktree: its whole id.")),
	    json_pack("[sss]", "title", "text", "to"));
}

static json_t *
describe_handoff(void)
{
	return description("Propose handing work off",
	    "Proposes a plan, split into pieces for yourself and other agents. "
	    "It shows the user a card and returns at once. Nothing starts "
	    "unless the user approves, so do not begin the pieces or wait for "
	    "an answer: end your turn. You are told the outcome with your "
	    "next message.",
	    object_schema(
		json_pack("{so s{ss si si so}}", "plan",
		    text_schema("The whole plan, for the user to read."),
		    "pieces", "type", "array", "minItems", 1, "maxItems",
		    HANDOFF_PIECES_MAX, "items", piece_schema()),
		json_pack("[ss]", "plan", "pieces")));
}

/* A misspelt key would send a piece somewhere that was not meant. */
static char *
check_keys(json_t *object, const char *what, const char *const *known)
{
	const char *key;
	json_t *value;

	if (object != NULL && !json_is_null(object) && !json_is_object(object))
		return xasprintf("%s must be an object", what);

	json_object_foreach(object, key, value) {
		if (!text_is_among(key, known))
			return xasprintf("there is no \"%.100s\" in %s", key,
			    what);
	}
	return NULL;
}

static char *
read_worktrees(json_t *arguments, struct msg *m)
{
	return check_keys(arguments, "the arguments", ARGV(NULL));
}

/* What is absent goes as "".  The engine judges the values. */
static char *
put_text(const json_t *object, const char *what, const char *key, struct msg *m)
{
	const json_t *value = json_object_get(object, key);

	if (value != NULL && !json_is_null(value) && !json_is_string(value))
		return xasprintf("\"%s\" in %s must be a string", key, what);
	msg_put_str(m, json_string_value(value));
	return NULL;
}

static char *
read_piece(json_t *piece, size_t number, struct msg *m)
{
	const char *const *keys = ARGV("title", "text", "to", "project",
	    "worktree");
	char *what = xasprintf("piece %zu", number);
	char *fault = check_keys(piece, what, keys);

	for (; fault == NULL && *keys != NULL; keys++)
		fault = put_text(piece, what, *keys, m);
	free(what);
	return fault;
}

static char *
read_handoff(json_t *arguments, struct msg *m)
{
	json_t *pieces = json_object_get(arguments, "pieces");
	size_t count = json_array_size(pieces);
	char *fault;

	if ((fault = check_keys(arguments, "the arguments",
		 ARGV("plan", "pieces"))) != NULL ||
	    (fault = put_text(arguments, "the arguments", "plan", m)) != NULL)
		return fault;
	if (count == 0 || count > HANDOFF_PIECES_MAX)
		return xasprintf("\"pieces\" must be an array of 1 to %d "
				 "objects",
		    HANDOFF_PIECES_MAX);

	msg_put_u32(m, (uint32_t)count);
	for (size_t i = 0; i < count && fault == NULL; i++)
		fault = read_piece(json_array_get(pieces, i), i + 1, m);
	return fault;
}

static const struct mcp_tool tools[] = {
	{ "worktrees", describe_worktrees, MSG_TOOL_WORKTREES, read_worktrees },
	{ "handoff", describe_handoff, MSG_TOOL_HANDOFF, read_handoff },
};

const struct mcp_tool *
mcp_tools_find(const char *name)
{
	for (size_t i = 0; i < nitems(tools) && name != NULL; i++)
		if (strcmp(tools[i].name, name) == 0)
			return &tools[i];
	return NULL;
}

json_t *
mcp_tools_describe(void)
{
	json_t *list = json_array();

	for (size_t i = 0; i < nitems(tools); i++) {
		json_t *tool = json_pack("{ss}", "name", tools[i].name);

		json_object_update_new(tool, tools[i].describe());
		json_array_append_new(list, tool);
	}
	return list;
}
