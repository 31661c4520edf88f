/* What each of the parent's children does to begin and to go on. */

#ifndef LIB_CHILD_H
#define LIB_CHILD_H

#include "lib/ipc/chan.h"

/* "front", "engine" and so on. */
const char *child_role_name(enum role);

/* Sets up the log, the signals and the loop.  Confinement comes next. */
void child_init(enum role);

/*
 * Opens the channel on PROTO_FD, says MSG_READY and runs the loop.  The
 * process exits when that channel closes.
 */
_Noreturn void child_run(const struct msg_rule *from_parent);

/* Takes a socket to a peer. */
typedef void child_meet_fn(int sock);

/* For a MSG_PEER.  False if it has no function for that role. */
bool child_meet(struct msg *, child_meet_fn *const[ROLE_COUNT]);

/* Has this called when the parent's channel closes, in place of exiting. */
void child_on_orphaned(void (*)(void));

/* That channel.  For a chat, the engine is at the other end. */
struct chan *child_parent(void);

/* Where it is kept, for a caller that tells its peers apart by address. */
struct chan *const *child_parent_slot(void);

#endif
