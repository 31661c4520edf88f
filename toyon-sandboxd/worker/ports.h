/* Where the sandbox's servers listen, and connecting to them. */

#ifndef SANDBOXD_WORKER_PORTS_H
#define SANDBOXD_WORKER_PORTS_H

#include <sys/types.h>

#include <stdbool.h>

struct port_search {
	unsigned port; /* taken if anything listens there */

	/* Failing that, unless it is 0: the likeliest of its descendants'. */
	pid_t ancestor;
	bool any;	   /* even one that the kernel chose */
	unsigned only;	   /* unless it is 0: none of theirs but this */
	bool awaits_pages; /* none, while a server of pages has yet to listen */
};

/* The port that was found, or 0.  Connects *sock to it, unless that is NULL. */
unsigned ports_find(const struct port_search *, int *sock);

#endif
