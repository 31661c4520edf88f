/*
 * The chat's end of its cards.  The engine stores a card and hears its answer;
 * the chat knows it by a ticket.  A ticket that nothing waits on any more,
 * because its agent has gone, is an orphan, and its card stays open.
 */

#ifndef TOYOND_CHAT_TICKET_H
#define TOYOND_CHAT_TICKET_H

#include "lib/json.h"

/* The text of all of a chat's cards together, so that they can be listed. */
#define TICKET_TEXT_MAX (4 * MB)

struct ticket;

/* The ticket has been freed.  With no option, text says why it has no card. */
typedef void ticket_fn(void *arg, const char *option, const char *text);

/*
 * options are for a question alone.  Takes detail, which may be NULL.  With no
 * function it is an orphan from the start.  Returns NULL if there is no room.
 */
struct ticket *ticket_raise(const char *kind, const char *text,
    const struct strv *options, json_t *detail, ticket_fn *, void *arg);

/* Each does nothing with NULL. */
void ticket_withdraw(struct ticket *, const char *why);
void ticket_orphan(struct ticket *);

/* For a card that an earlier process raised. */
void ticket_inherit(const char *name);

bool ticket_any_orphan(void);
void ticket_withdraw_orphans(const char *why);

/* Ends the ticket of that name.  Returns whether anything waited on it. */
bool ticket_settle(const char *name, const char *option, const char *text);

#endif
