/* Putting together what the agent is sent. */

#ifndef TOYOND_CHAT_PROMPT_H
#define TOYOND_CHAT_PROMPT_H

#include "lib/json.h"

/* These add ACP content blocks: Toyon's own words, and a user row. */
void prompt_add_note(json_t *blocks, const char *text);
void prompt_add_message(json_t *blocks, const json_t *message);

/* Whether it is a slash command, which agents know only if it stands alone. */
bool prompt_is_command(const json_t *message);

#endif
