/* Tickets, and trading one for the token. */

#include <sodium.h>
#include <string.h>

#include "lib/hex.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/api/tickets.h"
#include "toyond/engine/api/token.h"
#include "toyond/engine/store.h"

#define TICKET_LEN 32 /* hexadecimal digits */

/* Time for a browser to start, or for a person to copy a link. */
#define USUAL_SECONDS 300

/* A new one takes the place of the oldest. */
static struct ticket {
	char text[TICKET_LEN + 1];
	int64_t expires;
} tickets[32];

const char *
tickets_issue(unsigned seconds)
{
	static size_t issued;
	struct ticket *ticket = &tickets[issued++ % nitems(tickets)];

	hex_random(ticket->text, sizeof(ticket->text));
	ticket->expires = store_now() + (int64_t)seconds * 1000;
	return ticket->text;
}

void
tickets_revoke_all(void)
{
	sodium_memzero(tickets, sizeof(tickets));
}

static enum step
issue(struct task *t)
{
	return client_reply(t,
	    json_pack("{ss}", "ticket", tickets_issue(USUAL_SECONDS)));
}

step_fn *const op_ticket[] = { issue, NULL };

bool
tickets_spend(const char *text)
{
	if (strlen(text) != TICKET_LEN)
		return false;

	for (size_t i = 0; i < nitems(tickets); i++)
		if (sodium_memcmp(tickets[i].text, text, TICKET_LEN) == 0) {
			bool fresh = store_now() < tickets[i].expires;

			sodium_memzero(&tickets[i], sizeof(tickets[i]));
			return fresh;
		}
	return false;
}

static enum step
trade(struct task *t)
{
	if (!tickets_spend(api_text(t, "ticket")))
		return task_fail(t, 401,
		    "this link has been used or is too old; "
		    "run toyonctl for a new one");
	return token_reply(t);
}

step_fn *const op_session[] = { trade, NULL };
