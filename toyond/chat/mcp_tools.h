/*
 * Toyon's own tools: how they are described to an agent, and the reading of
 * their arguments into typed messages for the engine.
 */

#ifndef TOYOND_CHAT_MCP_TOOLS_H
#define TOYOND_CHAT_MCP_TOOLS_H

#include "lib/ipc/msg.h"
#include "lib/json.h"

struct mcp_tool {
	const char *name;
	json_t *(*describe)(void);
	enum msg_type type;

	/*
	 * Puts the arguments, which may be NULL, in a message of that type.
	 * Returns NULL, or what the agent must mend, which the caller frees.
	 */
	char *(*read)(json_t *arguments, struct msg *);
};

/* NULL if there is none, or if name is. */
const struct mcp_tool *mcp_tools_find(const char *name);

/* A new array, for tools/list. */
json_t *mcp_tools_describe(void);

#endif
