/* Turning the agent's account of its work into rows. */

#ifndef TOYOND_CHAT_UPDATE_H
#define TOYOND_CHAT_UPDATE_H

#include "lib/json.h"

/* Takes in one ACP SessionUpdate.  Kinds that it does not know are ignored. */
void update_record(const json_t *);

/* Writes the last word on usage, of which there may be many in a turn. */
void update_end_turn(void);

#endif
