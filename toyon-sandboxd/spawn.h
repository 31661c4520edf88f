/* The dispatcher's children. */

#ifndef SANDBOXD_SPAWN_H
#define SANDBOXD_SPAWN_H

#include <stdbool.h>
#include <stddef.h>

struct spawn;

struct spawn_plan {
	/* Runs in the child, in a session of its own, and does not return. */
	void (*run)(void *arg);

	/* Runs here when the child has gone, with its standard error. */
	void (*ended)(void *arg, int code, const char *said);

	void *arg;

	/* What the child gets after PROTO_FD, in order. */
	int extra[2];
	size_t extra_count;
};

void spawn_init(void);

/*
 * Sets *sock to our end of the child's PROTO_FD.  The result lasts until ended
 * is called.  NULL means failure, with errno set.
 */
struct spawn *spawn(const struct spawn_plan *, int *sock);

/*
 * Signals the child's process group, unless signal is 0; kills it if it stays.
 */
void spawn_end(struct spawn *, int signal);

/* The same, with so long to go. */
void spawn_end_within(struct spawn *, int signal, unsigned milliseconds);

/* Ends all children, and then the dispatcher. */
void spawn_shut_down(void);

#endif
