/* Toyon's own site, the page and the API: libmicrohttpd behind the relay. */

#ifndef FRONT_SITE_H
#define FRONT_SITE_H

#include <microhttpd.h>

void site_init(void);

/*
 * A new connection to the site, which does not block, or -1.  It is for a
 * client in that worktree's network, or on the machine if that is NULL.
 */
int site_connect(const char *worktree);

/* What site_connect was given.  The connection keeps it. */
const char *site_worktree(struct MHD_Connection *);

/* Has the library go on with a connection that was suspended. */
void site_resume(struct MHD_Connection *);

/* A response with {"error": why} in it, for site_respond. */
struct MHD_Response *site_error(const char *why);

/* Adds the fields that every answer has, queues it and frees it. */
enum MHD_Result site_respond(struct MHD_Connection *, unsigned status,
    struct MHD_Response *);

/* "Not Found" and the like. */
const char *site_reason(unsigned status);

#endif
