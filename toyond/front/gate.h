/* Who may come in, and where each request goes.  Nothing here has an effect. */

#ifndef FRONT_GATE_H
#define FRONT_GATE_H

#include <sys/socket.h>

#include "lib/terms/remote.h"
#include "toyond/front/head.h"

struct gate_config {
	int port;
	struct remote remote;
	unsigned char key[32]; /* of the cookies */
	bool port_80;	       /* is ours as well */
};

enum route {
	ROUTE_REFUSED,
	ROUTE_SITE,    /* the UI and the API */
	ROUTE_PREVIEW, /* NAME.toyon.localhost, or its remote twin */
	ROUTE_ENTRY    /* to a port that last showed another preview */
};

struct verdict {
	enum route route;
	unsigned status; /* of a refusal */
	const char *why; /* a constant: nothing of the request is in it */
	char name[64];	 /* of a preview: SERVER-SECRET */
	bool remote;	 /* it came by the remote name */
	unsigned port;	 /* the lent one that it came to, or 0 */
};

bool gate_admits_peer(const struct sockaddr_storage *);

/* For a client on the machine, as the reverse proxy is. */
struct verdict gate(const struct gate_config *, const struct head *);

/* For a client in a worktree's network. */
struct verdict gate_inside(const struct gate_config *, const struct head *);

#endif
