/* Starting one command, with streams that are made inside the sandbox. */

#ifndef SANDBOXD_WORKER_SPAWN_H
#define SANDBOXD_WORKER_SPAWN_H

#include <sys/types.h>

#include "lib/ipc/door.h"

/*
 * Starts the command as the leader of a new session, with run->env as its whole
 * environment.  Fills outer as door_start fills streams.  Returns its id, or -1
 * with errno set.
 */
pid_t spawn_run(const struct door_run *run, int outer[3]);

/* Why spawn_run has just failed, as a text that is not to be freed. */
const char *spawn_failure(void);

#endif
