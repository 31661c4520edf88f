/* /mcp over HTTP: passes an agent's requests on to its chat, unread. */

#ifndef FRONT_MCP_H
#define FRONT_MCP_H

#include "toyond/front/api.h"

extern const struct service mcp_service;

#endif
