/*
 * What the parent prepares before it has children.  Each failure is fatal, with
 * a message for whoever tried to start the daemon.
 */

#ifndef TOYOND_SETUP_H
#define TOYOND_SETUP_H

#include <stddef.h>

#include "lib/proto.h"

/* Lasts as long as the parent, so a child that restarts gets the same. */
struct setup {
	char token[TOKEN_LEN + 1];
	int log;
	int control;
	int listeners[2];
	size_t listener_count;
};

/* Makes this process the daemon of TOYON_HOME, and sets that variable. */
void setup_make(struct setup *);

#endif
