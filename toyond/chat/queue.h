/*
 * The user's messages, Toyon's notes for the agent, and the turns that take
 * them, as the transcript has them.  A turn_start or turn_end counts those that
 * still wait, so the last of those rows says how far back to read.
 */

#ifndef TOYOND_CHAT_QUEUE_H
#define TOYOND_CHAT_QUEUE_H

#include "lib/json.h"

/* Finds out from the transcript where things stand. */
void queue_recover(void);

size_t queue_waiting(void);
bool queue_in_turn(void);

/* Why the last turn failed, or "". */
const char *queue_failure(void);

/*
 * Each stores a row, with these fields, which it frees: a message, or a note
 * for the next turn.  Returns its seq, or -1 with errno set.
 */
json_int_t queue_add(json_t *fields);
json_int_t queue_add_note(json_t *fields);

/*
 * Starts the turn of the first message that waits, and adds what the agent is
 * to be sent to blocks, unless that is NULL.  Returns the message's row, good
 * until the turn ends, or NULL with errno set if the start was not stored.
 * Either way the turn must be ended.
 */
const json_t *queue_start_turn(json_t *blocks);

/* error is NULL unless the turn failed. */
void queue_end_turn(const char *reason, const char *error);

#endif
