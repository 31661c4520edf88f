/* The agent's tool calls, each put together from all that it says of it. */

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/forbid.h"
#include "toyond/chat/report.h"
#include "toyond/chat/targets.h"
#include "toyond/chat/tool.h"

/* How much is kept.  The files and toyonctl diff have the rest. */
#define TOOLS_MAX 128
#define LABEL_MAX (4 * KB)
#define DIFFS_MAX (256 * KB)
#define WHOLE_MAX (2 * MB)

/* Where tools' own input names files. */
static const char *const path_keys[] = { "path", "file_path", "filePath",
	"notebook_path", "old_path", "oldPath", "new_path", "newPath",
	"destination" };

/* Every row has these, so that it can be read by itself. */
static const char *const headings[] = { "id", "title", "kind", "status" };

/* The most recent, finished or not: a late update still finds its title. */
static struct tool tools[TOOLS_MAX];
static size_t oldest;
static bool ran;

static bool
is_finished(const struct tool *tool)
{
	return decode_is(tool->shown, "status", "completed") ||
	    decode_is(tool->shown, "status", "failed");
}

static void
drop_whole(struct tool *tool)
{
	xstrset(&tool->command, NULL);
	json_decref(tool->input);
	json_decref(tool->diffs);
	json_decref(tool->plan);
	tool->input = tool->diffs = tool->plan = NULL;
	tool->too_large = false;
}

void
tool_free(struct tool *tool)
{
	drop_whole(tool);
	output_free(&tool->output);
	json_decref(tool->shown);
	strv_free(&tool->paths);
	*tool = (struct tool){ 0 };
}

/* The oldest finished one's place, or if all are running the oldest one's. */
static struct tool *
make_room(void)
{
	struct tool *tool = &tools[oldest++ % TOOLS_MAX];

	for (size_t i = 0; i < TOOLS_MAX; i++) {
		if (tool->shown == NULL || is_finished(tool))
			break;
		tool = &tools[oldest++ % TOOLS_MAX];
	}
	tool_free(tool);
	return tool;
}

static struct tool *
find(const json_t *id)
{
	for (size_t i = 0; i < TOOLS_MAX; i++)
		if (json_equal(json_object_get(tools[i].shown, "id"), id))
			return &tools[i];
	return NULL;
}

static void
add_path(struct tool *tool, const char *path)
{
	if (path == NULL || path[0] == '\0' || strv_has(&tool->paths, path))
		return;
	if (tool->paths.n == TOOL_PATHS_MAX || strlen(path) >= PATH_MAX)
		tool->unbounded = true;
	else
		strv_add(&tool->paths, path);
}

static void
gather_paths(struct tool *tool, const json_t *call)
{
	const json_t *input = json_object_get(call, "rawInput");
	json_t *item;
	size_t i;

	json_array_foreach(json_object_get(call, "locations"), i, item)
		add_path(tool, json_get_string(item, "path"));
	json_array_foreach(json_object_get(call, "content"), i, item) {
		if (!decode_is(item, "type", "diff"))
			continue;
		tool->has_diff = true;
		add_path(tool, json_get_string(item, "path"));
	}
	for (i = 0; i < nitems(path_keys); i++)
		add_path(tool, json_get_string(input, path_keys[i]));
}

/* Some agents give an argument vector.  NULL if there is no command. */
static char *
command_of(const json_t *input)
{
	const json_t *command = json_object_get(input, "command");
	struct strv words = { 0 };
	struct buf line = { 0 };

	if (json_is_string(command)) {
		buf_adds(&line, json_string_value(command));
		json_to_strv(json_object_get(input, "args"), &words);
	} else
		json_to_strv(command, &words);

	STRV_FOREACH(word, &words) {
		buf_adds(&line, line.len > 0 ? " '" : "'");
		for (const char *c = word; *c != '\0'; c++)
			buf_addf(&line, *c == '\'' ? "'\\%c'" : "%c", *c);
		buf_adds(&line, "'");
	}
	strv_free(&words);
	return line.len > 0 ? buf_take(&line) : NULL;
}

static void
keep(struct tool *tool, json_t **place, json_t *value)
{
	json_decref(*place);
	*place = NULL;
	if (json_dumpb(value, NULL, 0, JSON_COMPACT | JSON_ENCODE_ANY) >
	    WHOLE_MAX)
		tool->too_large = true;
	else
		*place = json_incref(value);
}

static bool
has_diff(const json_t *content)
{
	json_t *item;
	size_t i;

	json_array_foreach(content, i, item)
		if (decode_is(item, "type", "diff"))
			return true;
	return false;
}

static json_t *
plan_in(const json_t *input, const json_t *content)
{
	json_t *plan = json_object_get(input, "plan");

	if (plan == NULL)
		plan = json_object_get(json_object_get(json_array_get(content,
							   0),
					   "content"),
		    "text");
	return json_string_length(plan) > 0 ? plan : NULL;
}

/* A request for permission may come later, and name no more than the id. */
static void
keep_whole(struct tool *tool, const json_t *call)
{
	json_t *input = json_object_get(call, "rawInput");
	json_t *content = json_object_get(call, "content");
	json_t *plan = plan_in(input, content);
	char *command = command_of(input);

	if (command != NULL && strlen(command) > WHOLE_MAX)
		tool->unbounded = true;
	else if (command != NULL)
		xstrset(&tool->command, command);
	free(command);

	if (input != NULL && !json_is_null(input))
		keep(tool, &tool->input, input);
	if (has_diff(content))
		keep(tool, &tool->diffs, content);
	if (decode_is(tool->shown, "kind", "switch_mode") && plan != NULL)
		keep(tool, &tool->plan, plan);
}

/* These two give NULL if the agent said nothing of the kind. */
static json_t *
excerpt_of(const json_t *object, const char *key, size_t max)
{
	const char *text = json_get_string(object, key);

	return text != NULL ? decode_excerpt(text, max) : NULL;
}

static json_t *
diffs_of(const json_t *content)
{
	json_t *diffs = NULL, *item;
	size_t i;

	json_array_foreach(content, i, item) {
		size_t share = DIFFS_MAX / 2 / json_array_size(content);

		if (!decode_is(item, "type", "diff") || i >= TOOL_PATHS_MAX)
			continue;
		if (diffs == NULL)
			diffs = json_array();
		json_array_append_new(diffs,
		    json_pack("{s:o?, s:o?, s:o?}", "path",
			excerpt_of(item, "path", LABEL_MAX), "old",
			excerpt_of(item, "oldText", share), "new",
			excerpt_of(item, "newText", share)));
	}
	return diffs;
}

/*
 * Codex calls every edit "Edit files", and OpenCode ends by calling it what the
 * tool printed.  NULL if the title stays as it is.
 */
static json_t *
title_of(const struct tool *tool, const json_t *call)
{
	const json_t *diffs = json_object_get(tool->shown, "diffs");
	const char *path = json_get_string(json_array_get(diffs, 0), "path");
	const char *given = json_get_string(call, "title");
	struct buf text = { 0 };
	json_t *title;

	if (given == NULL || path == NULL ||
	    !decode_is(tool->shown, "kind", "edit") ||
	    (strstr(given, path_name(path)) != NULL &&
		strchr(given, '\n') == NULL))
		return excerpt_of(call, "title", LABEL_MAX);

	buf_addf(&text, "Edit %s", targets_relative(path));
	if (json_array_size(diffs) > 1)
		buf_addf(&text, " and %zu more", json_array_size(diffs) - 1);
	title = decode_excerpt(buf_str(&text), LABEL_MAX);
	buf_free(&text);
	return title;
}

/* Takes the value, and puts it in the row if it is news. */
static void
revise(struct tool *tool, json_t *row, const char *key, json_t *value)
{
	if (value != NULL &&
	    !json_equal(json_object_get(tool->shown, key), value)) {
		json_object_set(tool->shown, key, value);
		json_object_set(row, key, value);
	}
	json_decref(value);
}

/* Frees news. */
static void
write_row(const struct tool *tool, json_t *news)
{
	json_t *row = json_object();

	for (size_t i = 0; i < nitems(headings); i++)
		json_object_set(row, headings[i],
		    json_object_get(tool->shown, headings[i]));
	json_object_update_new(row, news);
	report_row("tool", row);
}

/* An agent that has a rule of its own against a command does not ask. */
static void
report_own_refusal(const struct tool *tool)
{
	const char *why;

	if (!tool->asked && tool->command != NULL &&
	    decode_is(tool->shown, "status", "failed") &&
	    (why = forbid_command(tool->command)) != NULL)
		report_refusal("command",
		    json_get_string(tool->shown, "command"), why);
}

static void
report_touch(const struct tool *tool, const json_t *news)
{
	struct msg m = msg_new(MSG_CHAT_TOUCHED, 0);

	if (json_object_get(news, "status") != NULL &&
	    (tool_writes(tool) || tool->command != NULL ||
		decode_is(tool->shown, "kind", "execute")))
		report_send(&m);
}

static struct tool *
find_or_add(const json_t *id, const json_t *call)
{
	struct tool *tool = find(id);

	/* Some agents number their calls afresh in each turn. */
	if (tool != NULL && is_finished(tool) &&
	    decode_is(call, "sessionUpdate", "tool_call"))
		tool_free(tool);
	else if (tool == NULL)
		tool = make_room();
	if (tool->shown == NULL)
		tool->shown = json_pack("{s:s, s:s, s:s}", "title", "", "kind",
		    "other", "status", "pending");
	return tool;
}

const struct tool *
tool_update(const json_t *call)
{
	const json_t *content = json_object_get(call, "content");
	json_t *id = excerpt_of(call, "toolCallId", LABEL_MAX);
	json_t *news = json_object();
	struct tool *tool = find_or_add(id, call);

	gather_paths(tool, call);
	revise(tool, news, "id", id != NULL ? id : json_string(""));
	revise(tool, news, "kind", excerpt_of(call, "kind", LABEL_MAX));
	revise(tool, news, "status", excerpt_of(call, "status", LABEL_MAX));
	keep_whole(tool, call);
	if (tool->command != NULL)
		revise(tool, news, "command",
		    decode_excerpt(tool->command, OUTPUT_MAX));
	revise(tool, news, "diffs", diffs_of(content));
	revise(tool, news, "title", title_of(tool, call));
	output_take(&tool->output, call);
	revise(tool, news, "output",
	    output_show(&tool->output, is_finished(tool)));

	ran = ran || tool->command != NULL ||
	    decode_is(tool->shown, "kind", "execute");
	if (json_object_get(call, "sessionUpdate") == NULL)
		tool->asked = true;
	else if (is_finished(tool)) {
		report_own_refusal(tool);
		report_touch(tool, news);
		drop_whole(tool);
	}

	if (json_object_size(news) > 0 && !tool->concluded)
		write_row(tool, news);
	else
		json_decref(news);
	return tool;
}

bool
tool_writes(const struct tool *tool)
{
	return tool->has_diff || decode_is(tool->shown, "kind", "edit") ||
	    decode_is(tool->shown, "kind", "delete") ||
	    decode_is(tool->shown, "kind", "move");
}

struct tool
tool_copy(const struct tool *tool)
{
	struct tool copy = *tool;

	copy.shown = json_copy(tool->shown);
	copy.paths = (struct strv){ 0 };
	copy.output = (struct output){ 0 };
	copy.command = tool->command != NULL ? xstrdup(tool->command) : NULL;
	json_incref(copy.input);
	json_incref(copy.diffs);
	json_incref(copy.plan);
	return copy;
}

void
tool_conclude(const struct tool *copy)
{
	struct tool *tool = find(json_object_get(copy->shown, "id"));

	write_row(copy, json_pack("{s:s}", "status", "completed"));
	if (tool != NULL)
		tool->concluded = true;
}

bool
tool_take_ran(void)
{
	bool was = ran;

	ran = false;
	return was;
}

void
tool_abandon_all(void)
{
	for (size_t i = 0; i < TOOLS_MAX; i++) {
		struct tool *tool = &tools[(oldest + i) % TOOLS_MAX];

		if (tool->shown != NULL && !is_finished(tool) &&
		    !tool->concluded)
			write_row(tool,
			    json_pack("{s:s, s:o*}", "status", "failed",
				"output", output_show(&tool->output, true)));
		tool_free(tool);
	}
}
