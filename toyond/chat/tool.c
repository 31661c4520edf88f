/* The agent's tool calls, each put together from all that it says of it. */

#include <limits.h>
#include <string.h>

#include "lib/buf.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/report.h"
#include "toyond/chat/tool.h"

/* How much is kept.  The files and toyonctl diff have the rest. */
#define TOOLS_MAX 128
#define LABEL_MAX (4 * KB)
#define OUTPUT_MAX (64 * KB)
#define DIFFS_MAX (256 * KB)

/* Where tools' own input names files. */
static const char *const path_keys[] = { "path", "file_path", "filePath",
	"notebook_path", "old_path", "oldPath", "new_path", "newPath",
	"destination" };

/* Every row has these, so that it can be read by itself. */
static const char *const headings[] = { "id", "title", "kind", "status" };

/* The most recent, finished or not: a late update still finds its title. */
static struct tool tools[TOOLS_MAX];
static size_t oldest;

static bool
is_finished(const struct tool *tool)
{
	return decode_is(tool->shown, "status", "completed") ||
	    decode_is(tool->shown, "status", "failed");
}

static void
forget(struct tool *tool)
{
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
	forget(tool);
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

/* These three give NULL if the agent said nothing of the kind. */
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

static json_t *
output_of(const json_t *content)
{
	struct buf all = { 0 };
	json_t *output, *item;
	size_t i;

	json_array_foreach(content, i, item) {
		const char *text = json_get_string(
		    json_object_get(item, "content"), "text");

		if (text != NULL)
			buf_addf(&all, "%s%s", all.len > 0 ? "\n" : "", text);
	}
	output = all.len > 0 ? decode_excerpt(all.data, OUTPUT_MAX) : NULL;
	buf_free(&all);
	return output;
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

const struct tool *
tool_update(const json_t *call)
{
	const json_t *content = json_object_get(call, "content");
	json_t *id = excerpt_of(call, "toolCallId", LABEL_MAX);
	json_t *news = json_object();
	struct tool *tool = find(id);

	/* Some agents number their calls afresh in each turn. */
	if (tool != NULL && is_finished(tool) &&
	    decode_is(call, "sessionUpdate", "tool_call"))
		forget(tool);
	else if (tool == NULL)
		tool = make_room();
	if (tool->shown == NULL)
		tool->shown = json_pack("{s:s, s:s, s:s}", "title", "", "kind",
		    "other", "status", "pending");

	gather_paths(tool, call);
	revise(tool, news, "id", id != NULL ? id : json_string(""));
	revise(tool, news, "title", excerpt_of(call, "title", LABEL_MAX));
	revise(tool, news, "kind", excerpt_of(call, "kind", LABEL_MAX));
	revise(tool, news, "status", excerpt_of(call, "status", LABEL_MAX));
	revise(tool, news, "command",
	    excerpt_of(
		json_object_get(call, "rawInput"), "command", OUTPUT_MAX));
	revise(tool, news, "diffs", diffs_of(content));
	revise(tool, news, "output", output_of(content));

	if (json_object_size(news) > 0)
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

void
tool_abandon_all(void)
{
	for (size_t i = 0; i < TOOLS_MAX; i++) {
		struct tool *tool = &tools[(oldest + i) % TOOLS_MAX];

		if (tool->shown != NULL && !is_finished(tool))
			write_row(tool, json_pack("{s:s}", "status", "failed"));
		forget(tool);
	}
}
