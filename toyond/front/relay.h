/*
 * The relay owns the port.  It puts each request of a connection through the
 * gate, passes it to its route, and passes the answer back before it looks at
 * the next.
 */

#ifndef FRONT_RELAY_H
#define FRONT_RELAY_H

#include "toyond/front/gate.h"

/* Takes a client's socket.  The configuration must last. */
void relay_serve(int sock, const struct gate_config *);

#endif
