/* The pictures attached to a message, which the engine opens for the chat. */

#ifndef TOYOND_CHAT_PICTURE_H
#define TOYOND_CHAT_PICTURE_H

#include "lib/json.h"

/*
 * Whether those of this user row are at hand.  If not, the next is asked for,
 * and it is worth asking again after picture_take.
 */
bool picture_gather(const json_t *message);

/* Takes the file, or -1.  Returns false if none was asked for. */
bool picture_take(int fd);

/* Moves what was gathered for this row to the ACP content blocks. */
void picture_hand_over(json_t *blocks, const json_t *message);

#endif
