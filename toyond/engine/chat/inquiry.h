/*
 * The cards that a chat raises: permissions, plans and the agent's questions.
 * The chat says what is asked.  What can be answered, and what an answer does
 * to the worktree, is decided here.
 */

#ifndef ENGINE_INQUIRY_H
#define ENGINE_INQUIRY_H

#include "toyond/engine/task.h"

/* Handlers for a chat's channel, whose argument is the worktree. */
bool inquiry_raise(void *, struct msg *);
bool inquiry_withdraw(void *, struct msg *);

/* Adds the chat's names for its open cards, as a strv. */
void inquiry_put_tickets(struct msg *, const struct worktree *);

/* A step: bounds the text of an answer, and wakes the chat. */
step_fn inquiry_check;

/* The steps of an answer: to a plan, and to the other two. */
extern step_fn *const inquiry_plan_answer[];
extern step_fn *const inquiry_answer[];

#endif
