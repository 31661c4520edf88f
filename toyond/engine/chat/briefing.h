/* What an agent is told, and trusted with, each time that it starts. */

#ifndef ENGINE_BRIEFING_H
#define ENGINE_BRIEFING_H

#include <stdbool.h>

struct worktree;

/* Whether the repository's hooks, plugins, MCP servers and rules may load. */
bool briefing_trusts(const struct worktree *);

/* Its standing instructions.  The caller frees. */
char *briefing_instructions(const struct worktree *);

#endif
