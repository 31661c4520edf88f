/* What the kernel knows of the machine's addresses and servers. */

#ifndef EGRESS_MACHINE_H
#define EGRESS_MACHINE_H

#include <netinet/in.h>

#include <stdbool.h>

/* Opens the sockets that the rest need, before confinement forbids it. */
void machine_init(void);

/* Whether a connection to this address would stay on the machine. */
bool machine_owns(const struct in6_addr *);

/* Whether a server listens on this host, which is localhost or an address. */
bool machine_listens(const char *host, unsigned port);

/* The same inside a worktree's network, given its NET_PART_SERVERS. */
bool machine_listens_in(int servers, const char *host, unsigned port);

#endif
