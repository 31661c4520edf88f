/*
 * A site's network.  toyon-net makes it and egress serves it; the dispatcher
 * keeps its descriptors, so that egress can be started again.
 */

#ifndef SANDBOXD_NETWORK_H
#define SANDBOXD_NETWORK_H

#include "lib/ipc/chan.h"

#define NETWORK_PARTS_MAX 16

struct site;

struct network {
	struct spawn *helper; /* until toyon-net has gone */
	struct chan *chan;
	char *failure; /* as toyon-net gave it */

	int namespaces[2]; /* the user's, then the network's */
	size_t namespace_count;

	struct network_part {
		uint32_t which;
		int fd;
	} parts[NETWORK_PARTS_MAX];
	size_t part_count;

	bool made;
	uint32_t unconfirmed; /* the id of host rules that egress has to take */
};

/* Does nothing if the network exists, or is being made. */
void network_start(struct site *);

/* Tells egress the hosts in the site's spec. */
void network_send_hosts(struct site *);

void network_drop(struct site *);

/* A sandbox can be built in it, though nothing may run there yet. */
bool network_exists(const struct network *);

/* It holds no rules that are out of date. */
bool network_settled(const struct network *);

/* Takes the socket to a new egress, and hands it every network. */
void network_meet_egress(int sock);

#endif
