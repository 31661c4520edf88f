/* The agent's tool calls, each put together from all that it says of it. */

#ifndef TOYOND_CHAT_TOOL_H
#define TOYOND_CHAT_TOOL_H

#include "lib/json.h"

#define TOOL_PATHS_MAX 1024

struct tool {
	json_t *shown;	   /* its fields, as the transcript has them */
	struct strv paths; /* every one that it has named, as it spelt them */
	bool unbounded;	   /* it named too many to keep, or one too long */
	bool has_diff;
};

/*
 * Takes in an ACP ToolCall or ToolCallUpdate, and writes a row if it says
 * anything new.  The result is good until this module is next called.
 */
const struct tool *tool_update(const json_t *call);

/* Whether it would change files by itself, and not by running a command. */
bool tool_writes(const struct tool *);

/* Marks those that are unfinished as failed, and forgets them all. */
void tool_abandon_all(void);

#endif
