/* The lines in which two texts differ, for a person to read. */

#ifndef TOYOND_CHAT_LINEDIFF_H
#define TOYOND_CHAT_LINEDIFF_H

#include "lib/buf.h"

/* Adds every line that goes or comes, after - or +, among a few that stay. */
void linediff_add(struct buf *, const char *old, const char *new);

#endif
