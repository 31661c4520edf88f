/* The worker's side of a DOOR_SERVICES. */

#ifndef SANDBOXD_WORKER_SERVICES_H
#define SANDBOXD_WORKER_SERVICES_H

#include "toyon-sandboxd/worker/plan.h"

/* The plan must last.  gone is called each time that such a door has gone. */
void services_init(const struct plan *, void (*gone)(void));

/* Takes the socket. */
void services_add_door(int sock);
bool services_any_door(void);

#endif
