/* The agents' own logins, and the card that asks for one or for a key. */

#ifndef ENGINE_LOGIN_H
#define ENGINE_LOGIN_H

#include "toyond/agents/catalog.h"
#include "toyond/engine/task.h"

/* Whether the managed policy bars this agent's own login, and what it saved. */
bool login_is_barred(const char *agent);

/*
 * For the own login of the built-in agent that the argument "agent" names: adds
 * its command; a step that opens a door to it; a step's job in its site.
 */
void login_command(const struct task *, struct strv *argv);
step_fn login_open_door;
enum step login_job(struct task *, const char *job, const char *const *args);

/* What follows op_login_begin's checks, if a tab is to have the terminal. */
extern step_fn *const login_in_terminal[];

/* What an answer to a signin card sets going. */
extern step_fn *const signin_answer[];

/* A message failed for want of a login.  Takes its row, which may be NULL. */
void signin_ask(struct worktree *, json_t *message);

/* Another turn begins, so the worktree's signin cards no longer stand. */
void signin_withdraw(struct worktree *);

/* The agent's login has changed: tries each message that waits for that. */
void signin_done(const char *agent);

#endif
