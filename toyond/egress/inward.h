/*
 * Connections from a worktree to Toyon's own port.  They are not dialled, which
 * would make them look like the user's: the front gets them with their origin.
 */

#ifndef EGRESS_INWARD_H
#define EGRESS_INWARD_H

#include "toyond/egress/dial.h"

/* Takes the socket. */
void inward_meet_front(int sock);

bool inward_wants(const struct target *);

/* Takes the connection, and resets it if the front is not keeping up. */
void inward_hand_over(const char *worktree, int sock);

#endif
