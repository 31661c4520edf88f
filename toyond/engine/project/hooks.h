/*
 * The hooks, plugins and MCP servers that a repository configures for agents.
 */

#ifndef ENGINE_HOOKS_H
#define ENGINE_HOOKS_H

#include "toyond/engine/task.h"

/*
 * Adds a line for each among the findings.  Any change to one changes its line.
 */
void hooks_list(const struct strv *found, struct strv *lines);

step_fn hooks_gather, hooks_judge;

/* Steps that set the worktree's hooks_approved, before its agent starts. */
#define HOOKS_CHECK hooks_gather, hooks_judge

/*
 * They or the approval may have changed: replaces an agent that it concerns.
 */
void hooks_check_again(struct worktree *);

#endif
