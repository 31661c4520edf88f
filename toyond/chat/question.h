/*
 * The agent's own questions, which ACP sends as forms.  Each field of a form
 * becomes a card, and the agent hears when all have been answered.
 */

#ifndef TOYOND_CHAT_QUESTION_H
#define TOYOND_CHAT_QUESTION_H

#include "lib/json.h"

/* Takes in the params of an elicitation/create. */
void question_ask(json_t *id, json_t *params);

/* Answers a request as cancelled, that was not given to question_ask. */
void question_dismiss(json_t *id);

/* Cancels the form with that id, or all if it is NULL, and takes its cards. */
void question_withdraw(const json_t *id, const char *why);

/* Forgets the forms, whose agent has gone.  Their cards stay. */
void question_close(void);

#endif
