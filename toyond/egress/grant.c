/* Deciding where a connection may go. */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/home.h"
#include "lib/terms/host.h"
#include "lib/text.h"
#include "toyond/egress/address.h"
#include "toyond/egress/grant.h"
#include "toyond/egress/limits.h"

#define NOT_ALLOWED "it is not an allowed host"
#define OWN_PORT "no rule opens Toyon's own port"
#define NOT_PUBLIC "a wildcard does not reach private addresses"

/* Domains that are no part of the public DNS. */
static const char *const private_domains[] = { ".arpa", ".corp", ".home",
	".internal", ".intranet", ".lan", ".local", ".localdomain",
	".private" };

enum grant
grant_find(const struct strv *rules, const char *host, unsigned port)
{
	enum grant grant = GRANT_NONE;

	STRV_FOREACH(rule, rules) {
		if (!host_rule_covers(rule, host, port))
			continue;
		if (!host_rule_is_wildcard(rule))
			return GRANT_EXACT;
		grant = GRANT_WILDCARD;
	}
	return grant;
}

enum grant
grant_find_any_port(const struct strv *rules, const char *host)
{
	enum grant best = grant_find(rules, host, 443);

	STRV_FOREACH(rule, rules) {
		enum grant grant;
		unsigned port;

		free(host_rule_split(rule, &port));
		if (port == 0 || !host_rule_covers(rule, host, port))
			continue;
		grant = grant_find(rules, host, port);
		if (grant > best)
			best = grant;
	}
	return best;
}

bool
grant_is_own_port(unsigned port)
{
	return port == (unsigned)home_port() ||
	    (port == 80 && limits_hold_port_80());
}

const char *
grant_bars(enum grant grant, const struct in6_addr *address, unsigned port,
    bool own)
{
	/* Port 80 of the machine's other addresses is an ordinary server's. */
	if (own && grant_is_own_port(port) &&
	    (port != 80 || address_is_loopback(address)))
		return OWN_PORT;
	if (grant == GRANT_NONE)
		return NOT_ALLOWED;
	if (grant == GRANT_EXACT)
		return NULL;
	if (!address_is_public(address))
		return NOT_PUBLIC;
	return own ? "a wildcard does not reach this machine" : NULL;
}

const char *
grant_bars_name(enum grant grant)
{
	return grant == GRANT_NONE ? NOT_ALLOWED : NULL;
}

const char *
grant_bars_unseen(enum grant grant, const char *name, unsigned port)
{
	if (port == (unsigned)home_port())
		return OWN_PORT;
	if (grant != GRANT_WILDCARD)
		return grant_bars_name(grant);
	if (strchr(name, '.') == NULL)
		return NOT_PUBLIC;
	for (size_t i = 0; i < nitems(private_domains); i++)
		if (text_ends(name, private_domains[i]))
			return NOT_PUBLIC;
	return NULL;
}
