/* Putting together what the agent is sent. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/xmalloc.h"
#include "toyond/chat/prompt.h"

static void
add_text(json_t *blocks, const char *text)
{
	json_array_append_new(blocks,
	    json_pack("{s:s, s:o}", "type", "text", "text", json_text(text)));
}

void
prompt_add_note(json_t *blocks, const char *text)
{
	char *marked = xasprintf("<toyon>\n%s\n</toyon>\n", text);

	add_text(blocks, marked);
	free(marked);
}

static json_t *
file_uri(const char *path)
{
	struct buf uri = { 0 };
	json_t *text;

	buf_adds(&uri, "file://");
	for (const char *c = path; *c != '\0'; c++)
		buf_addf(&uri,
		    isalnum((unsigned char)*c) || strchr("/-._~", *c) != NULL ?
			"%c" :
			"%%%02X",
		    (unsigned char)*c);
	text = json_string(buf_str(&uri));
	buf_free(&uri);
	return text;
}

/* The project's chats are in the agent's sandbox, at these very paths. */
static void
add_links(json_t *blocks, const json_t *message)
{
	const char *path, *name;
	json_t *file;
	size_t i;

	json_array_foreach(json_object_get(message, "attachments"), i, file)
		if (json_unpack(file, "{s:s, s:s}", "path", &path, "name",
			&name) == 0)
			json_array_append_new(blocks,
			    json_pack("{s:s, s:s, s:o}", "type",
				"resource_link", "name", name, "uri",
				file_uri(path)));
}

/* The label comes first, so that another agent cannot give a slash command. */
void
prompt_add_message(json_t *blocks, const json_t *message)
{
	const char *from = json_get_string(message, "from");
	const char *text = json_get_string(message, "text");
	char *labelled;

	add_links(blocks, message);
	if (from == NULL) {
		add_text(blocks, text);
		return;
	}
	labelled =
	    xasprintf("[The agent of worktree %s wrote this message, "
		      "not the user. The user agreed to pass it on.]\n%s",
		from, text);
	add_text(blocks, labelled);
	free(labelled);
}

bool
prompt_is_command(const json_t *message)
{
	const char *text = json_get_string(message, "text");

	return json_get_string(message, "from") == NULL && text[0] == '/' &&
	    text[1 + strcspn(text + 1, "/ \t\n")] != '/';
}
