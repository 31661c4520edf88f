/*
 * The user's messages and the turns that they start, as the transcript has
 * them.  A turn_start or turn_end counts the messages that still wait, so the
 * last of those rows says how far back to read.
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

/* Stores a message.  Returns its seq, or -1 with errno set. */
json_int_t queue_add(const char *text);

/*
 * Starts the turn of the first message that waits.  Returns its text, good
 * until the turn ends, or NULL with errno set if the start was not stored.
 * Either way the turn must be ended.
 */
const char *queue_start_turn(void);

/* error is NULL unless the turn failed. */
void queue_end_turn(const char *reason, const char *error);

#endif
