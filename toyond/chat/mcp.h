/*
 * The MCP server for the chat's agent: streamable HTTP, with no sessions and
 * no streams.  mcp_tools.h has what it serves.
 */

#ifndef TOYOND_CHAT_MCP_H
#define TOYOND_CHAT_MCP_H

#include "lib/ipc/msg.h"
#include "lib/json.h"

/*
 * A new array for ACP's mcpServers, with the bearer in it.  spare is a second
 * name for the server, or NULL.
 */
json_t *mcp_servers(const char *spare);

/* The agent has ended. */
void mcp_forget_bearer(void);

/* For the engine's MSG_MCP_BEARER, MSG_MCP_HTTP and MSG_TOOL_RESULT. */
bool mcp_handle_bearer(void *, struct msg *);
bool mcp_handle_http(void *, struct msg *);
bool mcp_handle_result(void *, struct msg *);

#endif
