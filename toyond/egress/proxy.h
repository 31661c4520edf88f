/* The upstream proxy that the daemon's environment names, if it names one. */

#ifndef EGRESS_PROXY_H
#define EGRESS_PROXY_H

#include <stdbool.h>

#include "lib/buf.h"

struct proxy {
	char *host; /* clean, or NULL if the URL is one that we cannot use */
	unsigned port;
	char *credentials; /* in base64, or NULL */
};

/*
 * Whether the way to a clean host and port is through a proxy: HTTP_PROXY for
 * port 80 and HTTPS_PROXY for the rest, but for loopback and NO_PROXY.  If so,
 * fills in *proxy.
 */
bool proxy_find(const char *host, unsigned port, struct proxy *);

void proxy_free(struct proxy *);

/* The request for a tunnel.  The caller frees. */
char *proxy_request(const struct proxy *, const char *host, unsigned port);

/*
 * Adds to reply what the proxy has said, and never a byte of the tunnel.
 * Returns the status once it is all there, 0 until then, and -1 on failure.
 */
int proxy_read_reply(int sock, struct buf *reply);

#endif
