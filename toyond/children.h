/* The parent's children: started, introduced, restarted and stopped. */

#ifndef TOYOND_CHILDREN_H
#define TOYOND_CHILDREN_H

#include <stdbool.h>

#include "lib/ipc/proto.h"

/* Lasts as long as the parent, so a child that restarts gets the same. */
struct setup {
	int log;
	int ports[PROTO_FDS - PROTO_PORT_FD]; /* the front's; -1 for none */

	/* Called once: when all are ready, or when the start has failed. */
	void (*report)(bool ok);
};

/*
 * Runs the daemon, and exits when it has been told to stop and has no
 * descendant left.  If the start fails, it stops and exits 1.
 */
_Noreturn void children_run(struct setup *);

#endif
