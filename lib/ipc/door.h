/* Starting a command through a door, from the outside. */

#ifndef LIB_DOOR_H
#define LIB_DOOR_H

#include "lib/ipc/msg.h"

struct door_run {
	const char *const *argv;
	const char *const *env; /* NAME=value to add; may be NULL */
	const char *folder;	/* NULL for the sandbox's own */
	enum run_streams streams;
	unsigned rows, columns; /* of a terminal */
};

/* The MSG_RUN that asks for it. */
struct msg door_request(const struct door_run *);

/*
 * For programs that may block.  Sends that, and fills streams with our ends of
 * the command's three, or for a terminal with one and then -1 twice.  Returns
 * NULL, or why it did not start, which the caller frees.  A program that is
 * not found does start: it says so on stream 2 and exits 127.
 */
char *door_start(int door, const struct door_run *, int streams[3]);

/* Waits for the exit code.  -1 means that the sandbox was stopped first. */
int door_wait(int door);

#endif
