/* What a tool call would do, in full, for the user to judge. */

#ifndef TOYOND_CHAT_DESCRIBE_H
#define TOYOND_CHAT_DESCRIBE_H

#include "toyond/chat/permit.h"
#include "toyond/chat/tool.h"

/*
 * The same act gives the same text, however the
 * agent words its reasons, so an answer can be matched to it.  Caller frees.
 */
char *describe_request(const struct permit_request *, const struct tool *);

#endif
