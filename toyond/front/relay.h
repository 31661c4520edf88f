/*
 * The relay owns the port.  It puts each request of a connection through the
 * gate, passes it to its route, and passes the answer back before it looks at
 * the next.
 */

#ifndef FRONT_RELAY_H
#define FRONT_RELAY_H

#include "toyond/front/gate.h"

/*
 * Takes a client's socket.  The configuration must last.  worktree is the id of
 * the one whose network the client is in, or NULL for the machine's.
 */
void relay_serve(int sock, const struct gate_config *, const char *worktree);

/* Ends the connections that came to this port of the machine. */
void relay_close_port(unsigned port);

/* Ends each connection whose latest request got a verdict that is now void. */
void relay_revoke(bool (*is_void)(const struct verdict *, const void *arg),
    const void *arg);

#endif
