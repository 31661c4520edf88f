/* Who may come in, and where each request goes.  Nothing here has an effect. */

#ifndef FRONT_GATE_H
#define FRONT_GATE_H

#include <sys/socket.h>

#include "toyond/front/head.h"

struct gate_config {
	int port;
	bool port_80; /* is ours as well */
};

enum route {
	ROUTE_REFUSED,
	ROUTE_SITE,   /* the UI and the API */
	ROUTE_PREVIEW /* NAME.toyon.localhost */
};

struct verdict {
	enum route route;
	unsigned status; /* of a refusal */
	const char *why; /* a constant: nothing of the request is in it */
	char name[64];	 /* of a preview: SERVER-SECRET */
};

bool gate_admits_peer(const struct sockaddr_storage *);

struct verdict gate(const struct gate_config *, const struct head *);

/* Narrows that verdict for a client in a worktree's network. */
struct verdict gate_inside(struct verdict, const struct head *);

#endif
