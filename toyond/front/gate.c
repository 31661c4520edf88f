/* Who may come in, and where each request goes. */

#include <netinet/in.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/front/gate.h"

#define SITE_NAME "toyon.localhost"
#define SCHEME "http://"

/* libmicrohttpd hangs up when they fill its memory. */
#define PARTS_MAX 256

/* What Host holds, and Origin after its scheme. */
struct authority {
	char name[256]; /* in lower case */
	int port;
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
parse_authority(const char *text, struct authority *a)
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

	a->port = *rest == '\0' ? 80 : 0;
	if (rest[0] == ':' && isdigit((unsigned char)rest[1]))
		a->port = (int)strtonum(rest + 1, 1, 65535, NULL);
	return a->port != 0 && a->name[0] != '.' &&
	    strstr(a->name, "..") == NULL;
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

	if (!text_starts(text, SCHEME) ||
	    !parse_authority(text + strlen(SCHEME), &origin))
		return false;
	return (strcmp(origin.name, host->name) == 0 &&
		   origin.port == host->port) ||
	    (is_site_name(origin.name) && origin.port == config->port);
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

/* The previews of one worktree have the same secret, and nothing else has. */
static bool
is_sibling(const struct authority *host, const char *url)
{
	const char *secret = strrchr(host->name, '-');
	struct authority other;
	char *text;
	bool same;

	if (url == NULL || secret == NULL || !text_starts(url, SCHEME))
		return false;

	url += strlen(SCHEME);
	text = xstrndup(url, strcspn(url, "/"));
	same = parse_authority(text, &other) && text_ends(other.name, secret);
	free(text);
	return same;
}

/*
 * Any page may link to a preview, and a site elsewhere may post a form to it,
 * as sign-in services do.  Only the worktree's own pages may do more.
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
		    (navigates && text_starts(origin, "https://") &&
			strstr(origin, "localhost") == NULL);
	return navigates || head_count(h, "Sec-Fetch-Site") == 0 ||
	    head_is(h, "Sec-Fetch-Site", "none") ||
	    is_sibling(host, head_get(h, "Referer"));
}

static struct verdict
gate_preview(const struct authority *host, const struct head *h)
{
	size_t len = strlen(host->name) - strlen("." SITE_NAME);
	struct verdict verdict = { ROUTE_PREVIEW };

	if (len >= sizeof(verdict.name))
		return refuse(404, "no preview has this name");
	if (head_count(h, "Origin") > 1 || !may_use_preview(host, h))
		return refuse(403,
		    "only a worktree's own pages may use its previews");

	memcpy(verdict.name, host->name, len);
	return verdict;
}

struct verdict
gate(const struct gate_config *config, const struct head *h)
{
	struct authority host;

	if (!head_is_plain(h))
		return refuse(400,
		    "the request can be read in more than one way; "
		    "send plain HTTP/1.1");
	if (head_count(h, "Host") != 1)
		return refuse(400, "send one Host field");

	if (!parse_authority(head_get(h, "Host"), &host) ||
	    !(is_site_name(host.name) || text_ends(host.name, ".localhost")))
		return refuse(403,
		    "Toyon answers only to loopback names, "
		    "such as " SITE_NAME);

	/* A whole URL here would name a second host. */
	if (buf_str(&h->target)[0] != '/' || strcmp(h->method, "CONNECT") == 0)
		return refuse(400, "ask for a path; Toyon is not a proxy");

	if (text_ends(host.name, "." SITE_NAME))
		return gate_preview(&host, h);
	return gate_site(config, &host, h);
}

struct verdict
gate_inside(struct verdict verdict, const struct head *h)
{
	const char *target = buf_str(&h->target);

	if (verdict.route == ROUTE_SITE && strcmp(target, "/mcp") != 0 &&
	    !text_starts(target, "/mcp?"))
		return refuse(403,
		    "a worktree reaches only its own previews and /mcp");
	return verdict;
}
