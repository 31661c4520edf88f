/*
 * An offer is all that a repository asks for, as a settings card's detail:
 *
 *	files		those that the settings came from; none if guessed
 *	settings	as settings_read makes them
 *	agents		a line for each hook, plugin and MCP server
 *	copy		untracked files that each worktree gets
 *	dependencies	folders that it gets likewise
 *	hosts		{ host rule: the file that names it }
 *	tokens		{ registry or $VARIABLE: the file that has it }
 *	remarks		what else the user should know
 */

#ifndef ENGINE_OFFER_H
#define ENGINE_OFFER_H

#include "toyond/engine/task.h"

/* As sandboxd_job, for the task's project. */
enum step offer_ask(struct task *, const char *job, const char *const *args);

step_fn offer_gather, offer_compose, offer_resolve_paths;

/* Steps, after SURVEY, that put the project's offer in the argument "offer". */
#define OFFER offer_gather, offer_compose, offer_resolve_paths

void offer_remark(json_t *, const char *, ...) PRINTF_LIKE(2, 3);

/* Whether the two would have the same effect.  NULL is an offer of nothing. */
bool offer_same(const json_t *, const json_t *);

/* Whether its hosts are opened, which a list of hosts in the settings stops. */
bool offer_opens_hosts(const json_t *);

/* The card's text.  before is what was approved, or NULL.  The caller frees. */
char *offer_text(const char *project, const json_t *, const json_t *before);

#endif
