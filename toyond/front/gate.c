/* Who may come in, and where each request goes. */

#include <netinet/in.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/front/cookie.h"
#include "toyond/front/gate.h"

#define SITE_NAME "toyon.localhost"
#define SCHEME "http://"
#define REMOTE_SCHEME "https://"

/* libmicrohttpd hangs up when they fill its memory. */
#define PARTS_MAX 256

/* What Host holds, and Origin after its scheme. */
struct authority {
	char name[256]; /* in lower case */
	int port;
	bool remote; /* and so by https */
};

bool
gate_admits_peer(const struct sockaddr_storage *peer)
{
	const struct sockaddr_in *v4 = (const struct sockaddr_in *)peer;
	const struct sockaddr_in6 *v6 = (const struct sockaddr_in6 *)peer;

	if (peer->ss_family == AF_INET)
		return ntohl(v4->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
	return peer->ss_family == AF_INET6 &&
	    IN6_IS_ADDR_LOOPBACK(&v6->sin6_addr);
}

static bool
parse_authority(const char *text, bool remote, struct authority *a)
{
	size_t len = text_starts(text, "[::1]") ?
	    strlen("[::1]") :
	    strspn(text,
		"abcdefghijklmnopqrstuvwxyz.0123456789-_"
		"ABCDEFGHIJKLMNOPQRSTUVWXYZ");
	const char *rest = text + len;

	if (len >= sizeof(a->name))
		return false;
	for (size_t i = 0; i < len; i++)
		a->name[i] = (char)tolower((unsigned char)text[i]);
	a->name[len] = '\0';

	a->remote = remote;
	a->port = *rest != '\0' ? 0 : remote ? 443 : 80;
	if (rest[0] == ':' && isdigit((unsigned char)rest[1]))
		a->port = (int)strtonum(rest + 1, 1, 65535, NULL);
	return a->port != 0 && a->name[0] != '.' &&
	    strstr(a->name, "..") == NULL;
}

/* Only if it has the scheme by which the host is reached. */
static bool
parse_origin(const struct authority *host, const char *text,
    struct authority *origin)
{
	const char *scheme = host->remote ? REMOTE_SCHEME : SCHEME;

	return text_starts(text, scheme) &&
	    parse_authority(text + strlen(scheme), host->remote, origin);
}

static bool
is_same(const struct authority *a, const struct authority *b)
{
	return strcmp(a->name, b->name) == 0 && a->port == b->port;
}

static bool
is_site_name(const char *name)
{
	return strcmp(name, SITE_NAME) == 0 || strcmp(name, "localhost") == 0 ||
	    strcmp(name, "127.0.0.1") == 0 || strcmp(name, "[::1]") == 0;
}

/*
 * A page is ours if it came from where this request went, which a tunnel may
 * have given another port, or from one of the site's names on our own port.
 */
static bool
is_own_origin(const struct gate_config *config, const struct authority *host,
    const char *text)
{
	struct authority origin;

	if (!parse_origin(host, text, &origin))
		return false;
	return is_same(&origin, host) ||
	    (!host->remote && is_site_name(origin.name) &&
		origin.port == config->port);
}

static struct verdict
refuse(unsigned status, const char *why)
{
	return (struct verdict){ ROUTE_REFUSED, status, why };
}

static size_t
count_parts(const struct head *h)
{
	size_t count = h->fields.n / 2;

	for (const char *at = buf_str(&h->target); *at != '\0'; at++)
		count += *at == '&';
	return count;
}

static struct verdict
gate_site(const struct gate_config *config, const struct authority *host,
    const struct head *h)
{
	const char *origin = head_get(h, "Origin");

	if (head_count(h, "Origin") > 1 ||
	    (origin != NULL && !is_own_origin(config, host, origin)))
		return refuse(403, "only Toyon's own page may call Toyon");
	if (head_count(h, "Authorization") > 1)
		return refuse(400, "send one Authorization field");
	if (count_parts(h) > PARTS_MAX)
		return refuse(431, "send fewer fields and query values");

	/* libmicrohttpd decodes the path, and would cut it short there. */
	if (strstr(buf_str(&h->target), "%00") != NULL)
		return refuse(400, "the URL must not hold a NUL");
	return (struct verdict){ ROUTE_SITE };
}

/*
 * The previews of one worktree have the same secret at the end of their first
 * label, and nothing else has.  One on a lent port has no sibling but itself.
 */
static bool
is_sibling(const struct authority *host, const char *url)
{
	const char *secret = host->name + strcspn(host->name, ".");
	const char *slashes = url != NULL ? strstr(url, "//") : NULL;
	struct authority other;
	char *origin;
	bool parsed;

	if (slashes == NULL)
		return false;
	origin = xstrndup(url,
	    (size_t)(slashes + 2 - url) + strcspn(slashes + 2, "/"));
	parsed = parse_origin(host, origin, &other);
	free(origin);
	if (parsed && host->remote && (host->port != 443 || other.port != 443))
		return is_same(host, &other);

	while (secret > host->name && *secret != '-')
		secret--;
	return parsed && *secret == '-' && text_ends(other.name, secret);
}

/*
 * Any page may link to a preview, and a site elsewhere may post a form to it,
 * as sign-in services do.  Only the worktree's own pages may do more.  Under
 * the remote name such a form has no cookie, unless a neighbour posts it.
 */
static bool
may_use_preview(const struct authority *host, const struct head *h)
{
	const char *origin = head_get(h, "Origin");
	bool navigates = head_is(h, "Sec-Fetch-Mode", "navigate");

	if (head_is(h, "Sec-Fetch-Site", "same-origin"))
		return true;
	if (origin != NULL)
		return is_sibling(host, origin) ||
		    (navigates && !host->remote &&
			text_starts(origin, "https://") &&
			strstr(origin, "localhost") == NULL);
	return navigates || head_count(h, "Sec-Fetch-Site") == 0 ||
	    head_is(h, "Sec-Fetch-Site", "none") ||
	    is_sibling(host, head_get(h, "Referer"));
}

static struct verdict
gate_preview(const struct authority *host, const char *name, size_t len,
    const struct head *h)
{
	struct verdict verdict = { ROUTE_PREVIEW };

	if (len >= sizeof(verdict.name))
		return refuse(404, "no preview has this name");
	if (head_count(h, "Origin") > 1 || !may_use_preview(host, h))
		return refuse(403,
		    "only a worktree's own pages may use its previews");

	memcpy(verdict.name, name, len);
	return verdict;
}

/* The length of what comes before ".DOMAIN" in the host's name, or 0. */
static size_t
label_under(const struct authority *host, const char *domain)
{
	size_t len = strlen(host->name) - strlen(domain) - 1;

	return strlen(host->name) > strlen(domain) &&
		text_ends(host->name, domain) && host->name[len] == '.' ?
	    len :
	    0;
}

/*
 * A port's origin passes from one worktree to the next, and nothing of the last
 * one's may come along: not a service worker, which would answer for the next
 * without asking us, and not a page that was left open.
 */
static struct verdict
gate_port(const struct gate_config *config, const struct authority *host,
    const struct head *h)
{
	const char *name = config->remote.lent[host->port - REMOTE_FIRST_PORT];
	struct verdict verdict = gate_preview(host, name, strlen(name), h);
	bool from_browser = head_count(h, "Sec-Fetch-Site") +
		head_count(h, "Origin") >
	    0;

	if (verdict.route == ROUTE_REFUSED)
		return verdict;
	if (*name == '\0')
		return refuse(404,
		    "no preview has this port; open one in Toyon");
	if (head_count(h, "Service-Worker") > 0)
		return refuse(403,
		    "a preview on a port cannot have a service worker");

	verdict.port = (unsigned)host->port;
	if (!from_browser || cookie_has_mark(config, h, verdict.port))
		return verdict;
	if (!head_is(h, "Sec-Fetch-Mode", "navigate") ||
	    head_is(h, "Sec-Fetch-Site", "same-origin"))
		return refuse(409,
		    "this port has passed to another worktree; "
		    "open the preview again in Toyon");
	verdict.route = ROUTE_ENTRY;
	return verdict;
}

static struct verdict
gate_remote(const struct gate_config *config, const struct authority *host,
    const struct head *h)
{
	size_t label = label_under(host, config->remote.name);

	if (head_count(h, "X-Forwarded-Proto") != 1 ||
	    !head_is(h, "X-Forwarded-Proto", "https"))
		return refuse(403,
		    "the remote name is for https only; "
		    "the proxy must send X-Forwarded-Proto: https");
	if (label == 0 && host->port == 443)
		return gate_site(config, host, h);

	if (!cookie_has_pass(config, h))
		return refuse(403,
		    "previews are for browsers that are signed in; "
		    "open Toyon's own page first");
	return label > 0 ? gate_preview(host, host->name, label, h) :
			   gate_port(config, host, h);
}

static bool
is_remote(const struct remote *remote, const struct authority *host)
{
	bool lent = host->port >= REMOTE_FIRST_PORT &&
	    host->port < REMOTE_FIRST_PORT + REMOTE_PORTS;

	if (strcmp(host->name, remote->name) == 0)
		return host->port == 443 ||
		    (lent && remote->form == REMOTE_ON_PORTS);
	return remote->form == REMOTE_SUBDOMAINS && host->port == 443 &&
	    label_under(host, remote->name) > 0;
}

/* Proxies add these, and whoever comes through one cannot take them away. */
static bool
is_proxied(const struct head *h)
{
	return head_count(h, "X-Forwarded-For") > 0 ||
	    head_count(h, "X-Forwarded-Proto") > 0 ||
	    head_count(h, "Forwarded") > 0;
}

/* Inside, the proxy is a dev server that passes a request to its sibling. */
static const char *
judge_host(const struct gate_config *config, const struct head *h, bool inside,
    struct authority *host)
{
	const char *text = head_get(h, "Host");

	if (!inside && config->remote.form != REMOTE_OFF &&
	    parse_authority(text, true, host) &&
	    is_remote(&config->remote, host))
		return NULL;
	if (!parse_authority(text, false, host) ||
	    !(is_site_name(host->name) || text_ends(host->name, ".localhost")))
		return "Toyon answers only to loopback names, such "
		       "as " SITE_NAME
		       ", and to the name that toyonctl remote shows";
	if (!inside && is_proxied(h))
		return "a proxy must pass on the remote name in Host; "
		       "see toyon-remote(7)";
	return NULL;
}

static struct verdict
judge(const struct gate_config *config, const struct head *h, bool inside)
{
	struct authority host;
	struct verdict verdict;
	const char *why;
	size_t label;

	if (!head_is_plain(h))
		return refuse(400,
		    "the request can be read in more than one way; "
		    "send plain HTTP/1.1");
	if (head_count(h, "Host") != 1)
		return refuse(400, "send one Host field");
	if ((why = judge_host(config, h, inside, &host)) != NULL)
		return refuse(403, why);

	/* A whole URL here would name a second host. */
	if (buf_str(&h->target)[0] != '/' || strcmp(h->method, "CONNECT") == 0)
		return refuse(400, "ask for a path; Toyon is not a proxy");

	if (host.remote)
		verdict = gate_remote(config, &host, h);
	else if ((label = label_under(&host, SITE_NAME)) > 0)
		verdict = gate_preview(&host, host.name, label, h);
	else
		verdict = gate_site(config, &host, h);
	verdict.remote = host.remote;
	return verdict;
}

struct verdict
gate(const struct gate_config *config, const struct head *h)
{
	return judge(config, h, false);
}

struct verdict
gate_inside(const struct gate_config *config, const struct head *h)
{
	struct verdict verdict = judge(config, h, true);
	const char *target = buf_str(&h->target);

	if (verdict.route == ROUTE_SITE && strcmp(target, "/mcp") != 0 &&
	    !text_starts(target, "/mcp?"))
		return refuse(403,
		    "a worktree reaches only its own previews and /mcp");
	return verdict;
}
