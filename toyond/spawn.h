/* Starting one child of the parent. */

#ifndef TOYOND_SPAWN_H
#define TOYOND_SPAWN_H

#include <sys/types.h>

#include "lib/proto.h"

/*
 * Executes the role's program, with sock as PROTO_FD, log as standard error
 * and no other descriptor.  The caller keeps both.  Returns as fork(2) does.
 */
pid_t spawn_role(enum role, int sock, int log);

/* If spawn_role gave this process that name, runs its role and never returns.
 */
void spawn_resume(const char *name);

#endif
