/* Tickets: what a link carries in place of the token, good once and briefly. */

#ifndef ENGINE_TICKETS_H
#define ENGINE_TICKETS_H

#include <stdbool.h>

/* A new one, good for so long.  The text lasts until the next call. */
const char *tickets_issue(unsigned seconds);

/* Whether it is good.  It is not, afterwards. */
bool tickets_spend(const char *);

/* None that was issued is good any more. */
void tickets_revoke_all(void);

#endif
