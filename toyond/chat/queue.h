/*
 * The user's messages, Toyon's notes for the agent, and the turns that take
 * them, as the transcript has them.  A turn_start, turn_end or steered row
 * counts those that still wait, so the last of them says how far back to read.
 */

#ifndef TOYOND_CHAT_QUEUE_H
#define TOYOND_CHAT_QUEUE_H

#include <stdint.h>

#include "lib/json.h"

/* Finds out from the transcript where things stand. */
void queue_recover(void);

size_t queue_waiting(void);
bool queue_in_turn(void);

/* Whether there is a message or an answer to start a turn with. */
bool queue_has_work(void);

/* Turns count from 1. */
uint32_t queue_next_turn(void);

/* The row of the message whose turn it is, or NULL. */
const json_t *queue_current(void);

/* Why the last turn failed, or "". */
const char *queue_failure(void);

/*
 * Each stores a row, with these fields, which it frees: a message, or a note
 * for the next turn.  Returns its seq, or -1 with errno set.
 */
json_int_t queue_add(json_t *fields);
json_int_t queue_add_note(json_t *fields);

/*
 * A note that has a turn of its own, ahead of the messages.  In that turn the
 * request described as granted, unless NULL, can be spent once.
 */
bool queue_add_answer(const char *text, const char *granted);
bool queue_spend_grant(const char *described);

/* The row of the next turn's message, or NULL if it has none. */
const json_t *queue_next(void);

/* The first that is meant for the turn under way; and that it went there. */
const json_t *queue_first_steering(void);
void queue_steered(json_int_t seq);

/*
 * Starts the next turn, and adds what the agent is to be sent to blocks, unless
 * that is NULL.  Returns the row that starts it, good until the turn ends, or
 * NULL with errno set if the start was not stored.  Either way the turn must be
 * ended.
 */
const json_t *queue_start_turn(json_t *blocks);

/* error is NULL unless the turn failed. */
void queue_end_turn(const char *reason, const char *error);

#endif
