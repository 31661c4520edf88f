/*
 * The engine's part in MCP: it makes each agent's bearer, routes requests to
 * chats by it without reading them, and does what the two tools ask.
 */

#ifndef ENGINE_MCP_H
#define ENGINE_MCP_H

#include <sodium.h>

#include "toyond/engine/task.h"

struct bearer {
	unsigned char hash[crypto_generichash_BYTES];
};

/* Makes a new one, for an agent that starts, and gives it to the chat. */
void mcp_issue_bearer(struct worktree *);

/*
 * Reads MSG_MCP_REQUEST into a new task, for the caller to give a client.
 * NULL if the message breaks the protocol.
 */
struct task *mcp_request(struct msg *, const struct listener *);

/* Answers a tool's message.  Takes the text. */
void mcp_answer(struct worktree *, uint32_t id, bool failed, char *text);

/* For MSG_TOOL_WORKTREES, from the chat of this worktree. */
bool mcp_handle_worktrees(void *worktree, struct msg *);

#endif
