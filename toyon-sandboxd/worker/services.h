/* The worker's side of a DOOR_SERVICES. */

#ifndef SANDBOXD_WORKER_SERVICES_H
#define SANDBOXD_WORKER_SERVICES_H

#include "toyon-sandboxd/worker/plan.h"

/* The plan must last.  gone is called each time that such a door has gone. */
void services_init(const struct plan *, void (*gone)(void));

/* Takes the socket. */
void services_add_door(int sock);
bool services_any_door(void);

/* Notes a command that has started, if its environment makes it a server. */
void services_started(pid_t, const struct strv *env);

/* Call for each process that was reaped, with its status from waitpid. */
void services_reaped(pid_t, int status);

#endif
