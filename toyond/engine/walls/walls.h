/*
 * What a worktree may reach, gathered from defaults, its agent and the rules.
 */

#ifndef ENGINE_WALLS_H
#define ENGINE_WALLS_H

#include "lib/ipc/msg.h"
#include "toyond/engine/task.h"
#include "toyond/engine/walls/rules.h"

struct worktree;

/* Adds the package registries: the public ones, and the machine's mirrors. */
void walls_registries(struct strv *hosts);

/*
 * Fails the task if the managed policy closes every registry that npm may use.
 */
step_fn walls_require_npm;

/* Adds the project's rules of one kind, and then the worktree's own. */
void walls_rules(const struct worktree *, enum rule_kind, struct strv *);

/* Adds NAME=value for each variable that a rule or the settings pass in. */
void walls_env(const struct worktree *, struct strv *env);

/* spec_put, for the worktree as it is now. */
void walls_put_spec(struct msg *, const struct worktree *);

/* New arrays for the API, which say why each is allowed. */
json_t *walls_explain_hosts(const struct worktree *);
json_t *walls_explain_env(const struct worktree *);

/*
 * Narrows the "hosts" of the API's answer to what the managed policy leaves,
 * and adds "barred", the rest, and "policy", each key that takes something
 * away.
 */
void walls_explain_policy(json_t *walls);

#endif
