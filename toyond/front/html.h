/* The little that the relay knows of HTML. */

#ifndef FRONT_HTML_H
#define FRONT_HTML_H

#include <stdbool.h>

#include "lib/buf.h"

/*
 * Sets *place to where a script goes in a page that begins with this text:
 * after its doctype and the tags that open its head, and so ahead of its own
 * scripts and policies.  Returns false if more of the page could move it.
 */
bool html_find_place(const char *text, size_t len, size_t *place);

/* Adds text so that it stays text. */
void html_add_text(struct buf *, const char *);

#endif
