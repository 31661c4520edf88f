/*
 * Host rules: NAME, NAME:PORT, *.SUFFIX, *, an address, or localhost:PORT.
 * Without a port a rule means 80 and 443.
 *
 * A host has one spelling, so that what is judged is what is looked up: a name
 * in lower case with no final dot, 192.0.2.1, or [2001:db8::1].  127.0.0.1,
 * [::1] and the names under localhost are all spelt "localhost".
 */

#ifndef LIB_HOST_H
#define LIB_HOST_H

#include <stdbool.h>
#include <stddef.h>

#define HOST_MAX 253 /* bytes in a name */

/* That spelling, which the caller frees, or NULL if text is no host. */
char *host_clean(const char *text, size_t len);

/*
 * The one spelling of a rule, which the caller frees.  If text is no rule,
 * returns NULL and points *why at a constant that says what is wrong.
 */
char *host_rule_clean(const char *text, const char **why);

/* The clean rule for just this URL's host and port, to be freed; or NULL. */
char *host_rule_of_url(const char *url);

/*
 * The host or pattern of a clean rule, for the caller to free.  No port is 0.
 */
char *host_rule_split(const char *rule, unsigned *port);

bool host_rule_is_wildcard(const char *rule);

/*
 * Whether a clean rule covers a clean host and a port.  *.SUFFIX does not
 * cover SUFFIX itself, and no wildcard covers localhost.
 */
bool host_rule_covers(const char *rule, const char *host, unsigned port);

/* The rule for what two clean rules both cover, or NULL.  The caller frees. */
char *host_rule_overlap(const char *, const char *);

#endif
