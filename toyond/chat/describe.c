/* What a tool call would do, in full, for the user to judge. */

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/describe.h"
#include "toyond/chat/linediff.h"

/* On one line, so that a name cannot pass for part of a diff. */
static void
add_named(struct buf *out, const char *label, const char *name)
{
	char *visible = text_visible(name, strlen(name), false);

	buf_addf(out, "%s%s\n", label, visible);
	free(visible);
}

static void
add_input(struct buf *out, const json_t *input)
{
	char *text = json_dumps(input,
	    JSON_INDENT(2) | JSON_SORT_KEYS | JSON_ENCODE_ANY);

	if (text != NULL)
		buf_addf(out, "%s\n", text);
	free(text);
}

/* Such as replace_all and run_in_background, which change what it does. */
static void
add_switches(struct buf *out, json_t *input)
{
	const char *key;
	json_t *value;

	json_object_foreach(input, key, value)
		if (json_is_true(value))
			add_named(out, "With ", key);
		else if (json_is_string(value) &&
		    (strcmp(key, "cwd") == 0 || strcmp(key, "workdir") == 0))
			add_named(out, "In ", json_string_value(value));
}

static const char *
text_or_empty(const json_t *object, const char *key)
{
	const char *text = json_get_string(object, key);

	return text != NULL ? text : "";
}

static void
add_diffs(struct buf *out, const json_t *content)
{
	json_t *item;
	size_t i;

	json_array_foreach(content, i, item) {
		if (!decode_is(item, "type", "diff"))
			continue;
		add_named(out, "\nFile ", text_or_empty(item, "path"));
		linediff_add(out, text_or_empty(item, "oldText"),
		    text_or_empty(item, "newText"));
	}
}

static const char *
verb_of(const struct tool *tool)
{
	if (decode_is(tool->shown, "kind", "delete"))
		return "Delete ";
	return decode_is(tool->shown, "kind", "move") ? "Move " : "Write ";
}

/* Whether its command or its diffs say all that it does. */
static bool
is_plain(const struct tool *tool)
{
	if (tool->command == NULL)
		return tool->diffs != NULL;
	return !decode_is(tool->shown, "kind", "other") &&
	    json_object_get(tool->input, "env") == NULL;
}

/* An agent may spell one file in several ways. */
static bool
is_repeat(const struct permit_target *targets, size_t index)
{
	for (size_t i = 0; i < index; i++)
		if (strcmp(targets[i].path, targets[index].path) == 0)
			return true;
	return false;
}

char *
describe_request(const struct permit_request *request, const struct tool *tool)
{
	struct buf out = { 0 };

	/* Where the links lead, which the diffs' own names may not say. */
	for (size_t i = 0; i < request->count; i++)
		if (!is_repeat(request->targets, i))
			add_named(&out, verb_of(tool),
			    request->targets[i].path);

	if (!is_plain(tool)) {
		buf_addf(&out, "%s\n",
		    *request->title != '\0' ? request->title : "Use a tool");
		add_input(&out, tool->input);
	} else
		add_switches(&out, tool->input);

	if (tool->command != NULL)
		buf_addf(&out, "Run:\n%s\n", tool->command);
	add_diffs(&out, tool->diffs);
	return buf_take(&out);
}
