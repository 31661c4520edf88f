/* The answers that the relay gives by itself.  Each ends the connection. */

#ifndef FRONT_OWN_H
#define FRONT_OWN_H

#include "lib/ipc/proto.h"
#include "toyond/front/head.h"

/* why is a constant that needs no escaping in JSON. */
void own_refusal(struct buf *out, const struct head *request, unsigned status,
    const char *why);

/* The script that framed pages are given. */
void own_script(struct buf *out, const struct head *request);

/* Tells a page whether a server has the port.  A no is no error. */
void own_probe(struct buf *out, const struct head *request, enum preview_state);

/* Has the browser forget the origin's past, take this cookie and ask again. */
void own_entry(struct buf *out, const struct head *request, const char *cookie);

/* Whether the request is a browser's, for a page that it is going to show. */
bool own_is_for_page(const struct head *request);

/* Says why a preview is not up.  As a page, it reloads itself. */
void own_preview_state(struct buf *out, const struct head *request,
    enum preview_state, const char *text);

#endif
