/* Takes connections from the port, and drops those from outside. */

#ifndef FRONT_LISTENER_H
#define FRONT_LISTENER_H

#include "toyond/front/gate.h"

/* Takes the socket, for good.  The configuration must last. */
void listener_start(int sock, const struct gate_config *);

#endif
