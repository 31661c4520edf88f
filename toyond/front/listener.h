/* Takes connections from the ports, and drops those from outside. */

#ifndef FRONT_LISTENER_H
#define FRONT_LISTENER_H

#include "lib/ipc/msg.h"
#include "toyond/front/gate.h"

/* Finds the sockets that the parent gave.  The configuration must last. */
void listener_init(struct gate_config *);

/* Accepts on the usual port from now on. */
void listener_start(void);

/* Takes MSG_PORT_80, and answers it. */
bool listener_handle_port_80(void *, struct msg *);

#endif
