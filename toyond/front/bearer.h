/* Knowing the machine's token, of which the front has only a hash. */

#ifndef FRONT_BEARER_H
#define FRONT_BEARER_H

#include <microhttpd.h>
#include <stdbool.h>

/*
 * Ends each request and WebSocket that an earlier token opened.  False if it is
 * not the length of a hash.
 */
bool bearer_set_hash(const void *, size_t len);
bool bearer_is_token(const char *);

/* What follows "Authorization: Bearer ", or NULL. */
const char *bearer_of(struct MHD_Connection *);

#endif
