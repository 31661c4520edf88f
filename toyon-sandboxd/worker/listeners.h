/* What the kernel says of the sandbox's TCP listeners. */

#ifndef SANDBOXD_WORKER_LISTENERS_H
#define SANDBOXD_WORKER_LISTENERS_H

#include <sys/types.h>

#include <netinet/in.h>

#include <stdbool.h>
#include <stdint.h>

#define LISTENERS_MAX 256

struct listener {
	int family;
	unsigned port;
	struct in6_addr address; /* an IPv4 one is at its start */
	uint32_t key;		 /* by which listeners_mark knows it */
	bool owned;
};

struct listeners {
	struct listener list[LISTENERS_MAX];
	size_t count;
};

/* The lowest port that the kernel gives to a server that names none. */
extern const unsigned listeners_first_chosen;

void listeners_list(struct listeners *);

/* Is given the start of a process's arguments, each of which ends in NUL. */
typedef bool listeners_test(const char *args, size_t len);

/*
 * Sets owned on those of a keeper's descendants: with a test, only of those
 * that pass it and theirs.  Returns whether there is such a process.
 */
bool listeners_mark(struct listeners *, pid_t keeper, listeners_test *);

#endif
