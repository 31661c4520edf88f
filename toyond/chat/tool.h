/* The agent's tool calls, each put together from all that it says of it. */

#ifndef TOYOND_CHAT_TOOL_H
#define TOYOND_CHAT_TOOL_H

#include "lib/json.h"
#include "toyond/chat/output.h"

#define TOOL_PATHS_MAX 1024

struct tool {
	json_t *shown;	   /* its fields, as the transcript has them */
	struct strv paths; /* every one that it has named, as it spelt them */
	struct output output;

	/* Uncut, until it finishes.  Each may be NULL. */
	char *command;
	json_t *plan;	/* a string */
	json_t *input;	/* its rawInput */
	json_t *diffs;	/* ACP content, with a diff among it */
	bool too_large; /* one of the last three could not be kept */

	bool has_diff;
	bool asked;	/* for permission */
	bool unbounded; /* it named too many paths, or one is too long */
	bool concluded; /* what more is said of it is not shown */
};

/*
 * Takes in an ACP ToolCall or ToolCallUpdate, and writes a row if it says
 * anything new.  The result is good until this module is next called.
 */
const struct tool *tool_update(const json_t *call);

/* Whether it would change files by itself, and not by running a command. */
bool tool_writes(const struct tool *);

/* Without its paths and output.  Free the copy with tool_free. */
struct tool tool_copy(const struct tool *);
void tool_free(struct tool *);

/* Shows the call that this is a copy of as completed, whatever follows. */
void tool_conclude(const struct tool *);

/* Whether any has been a command since this was last called. */
bool tool_take_ran(void);

/* Marks those that are unfinished as failed, and forgets them all. */
void tool_abandon_all(void);

#endif
