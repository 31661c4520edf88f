/*
 * A framed page that asks for localhost:3000 means its worktree's, not the
 * machine's.  Its script sends the request to the page's own origin, with
 * toyon-port=TO-FROM last in the query.
 */

#ifndef FRONT_DETOUR_H
#define FRONT_DETOUR_H

#include "lib/buf.h"

/*
 * Asked for with a detour, it says whether a server is there: "yes", "not yet",
 * or "no" for a port that the user has allowed as the machine's.
 */
#define DETOUR_PROBE_PATH "/.toyon/port"

struct detour {
	unsigned to;   /* the port that the page named, or 0 for no detour */
	unsigned from; /* that of the page's own server */
};

/* Takes the mark off a request's target, if it has one. */
struct detour detour_take(struct buf *target);

/* Puts it on a redirect's URL, if that leads to a page of this origin. */
void detour_keep(struct detour, const char *origin, char **location);

#endif
