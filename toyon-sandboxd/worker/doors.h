/* The worker's side of the doors, and the commands that came in by them. */

#ifndef SANDBOXD_WORKER_DOORS_H
#define SANDBOXD_WORKER_DOORS_H

#include <sys/types.h>

#include "toyon-sandboxd/worker/plan.h"

/* The plan must last.  gone is called each time that a door has gone. */
void doors_init(const struct plan *, void (*gone)(void));

/* Takes the socket.  env is added to the plan's for the door's command. */
void doors_add(int sock, enum door_kind, const struct strv *env);

/* Call for each process that was reaped, with its status from waitpid. */
void doors_reaped(pid_t, int status);

bool doors_any(void);

#endif
