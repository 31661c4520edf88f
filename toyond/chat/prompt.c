/* Putting together what the agent is sent. */

#include <stdlib.h>
#include <string.h>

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

/* The label comes first, so that another agent cannot give a slash command. */
void
prompt_add_message(json_t *blocks, const json_t *message)
{
	const char *from = json_get_string(message, "from");
	const char *text = json_get_string(message, "text");
	char *labelled;

	if (from == NULL) {
		add_text(blocks, text);
		return;
	}
	labelled = xasprintf(
	    "[The agent of worktree %s wrote this message, "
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
