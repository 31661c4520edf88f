/*
 * What an agent may cost in one turn: disk, memory, and the engine's time.
 * What it sends between turns counts toward the last.
 */

#ifndef TOYOND_CHAT_QUOTA_H
#define TOYOND_CHAT_QUOTA_H

#include <stddef.h>

/* For the start of a turn, and of an agent. */
void quota_renew(void);

/* So many bytes were added to the transcript. */
void quota_wrote(size_t);

/* The engine had work to do that no answer of the user's held up. */
void quota_chore(void);

/*
 * For after each line from the agent, of that length.  Returns NULL, or a
 * constant that says what the agent has done, to follow "the agent".
 */
const char *quota_exceeded(size_t line);

#endif
