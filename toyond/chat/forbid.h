/*
 * The commands that no mode allows.  The walls would make them fail or do
 * nothing; these rules are there to say so before the agent tries.
 */

#ifndef TOYOND_CHAT_FORBID_H
#define TOYOND_CHAT_FORBID_H

/* Why a shell's input is refused, as a constant, or NULL. */
const char *forbid_command(const char *text);

#endif
