/*
 * What the relay changes in the heads that go to a dev server and come back.
 * The server is made to think that it is browsed at http://localhost:PORT.
 */

#ifndef FRONT_REWRITE_H
#define FRONT_REWRITE_H

#include "lib/terms/remote.h"
#include "toyond/front/detour.h"
#include "toyond/front/head.h"
#include "toyond/front/unpack.h"

/* Of a preview's paths, only this and the detours' probe are not the app's. */
#define REWRITE_SCRIPT_PATH "/.toyon/preview.js"

struct rewrite {
	unsigned site_port;	     /* Toyon's */
	unsigned server_port;	     /* the dev server's, in its own network */
	bool by_number;		     /* it is shown 127.0.0.1 for localhost */
	const struct remote *remote; /* if the request came by that name */
	bool port_80;		     /* is Toyon's as well */
	struct detour detour;

	/* Set by rewrite_request, for the answer. */
	char origin[280];
	bool framed;
	bool whole_page; /* for a tab, and not a frame */
	bool can_repeat; /* the request is a GET */
	bool takes_chunks;
};

void rewrite_request(struct rewrite *, struct head *);

/*
 * Returns the tag that belongs in the body, or NULL, and sets *unpack if the
 * body must go through that first.  The caller frees both.
 */
char *rewrite_response(const struct rewrite *, struct head *,
    struct unpack **unpack);

#endif
