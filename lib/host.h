/*
 * Host rules: NAME, NAME:PORT, *.SUFFIX, *, an address, or localhost:PORT.
 * Without a port a rule means 80 and 443.
 */

#ifndef LIB_HOST_H
#define LIB_HOST_H

#include <stdbool.h>

/*
 * The one spelling of a rule, which the caller frees.  If text is no rule,
 * returns NULL and points *why at a constant that says what is wrong.
 */
char *host_rule_clean(const char *text, const char **why);

/* The clean rule that opens just this URL's host and port, or NULL. */
char *host_rule_of_url(const char *url);

/* Whether a clean rule covers a host, in lower case, and port. */
bool host_rule_covers(const char *rule, const char *host, unsigned port);

#endif
