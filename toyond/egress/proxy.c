/* Choosing an upstream proxy, and asking it for a tunnel. */

#include <errno.h>
#include <event2/http.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/strv.h"
#include "lib/terms/host.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/egress/address.h"
#include "toyond/egress/proxy.h"

#define REPLY_MAX (8 * KB)

/* The lower-case name wins, as it does for curl. */
static const char *
setting(const char *lower, const char *upper)
{
	const char *value = getenv(lower);

	if (value == NULL || value[0] == '\0')
		value = getenv(upper);
	return value == NULL ? "" : value;
}

/*
 * A name stands for its subdomains too, and for every port unless it has one.
 */
static bool
name_exempts(const char *entry, const char *host, unsigned port)
{
	const char *why;
	char *rule = host_rule_clean(entry + strspn(entry, "*."), &why);
	char *name, *suffix;
	unsigned only;
	bool exempts;

	if (rule == NULL)
		return false;
	name = host_rule_split(rule, &only);
	suffix = xasprintf(".%s", name);
	exempts = (only == 0 || only == port) &&
	    (strcmp(host, name) == 0 || text_ends(host, suffix));
	free(suffix);
	free(name);
	free(rule);
	return exempts;
}

static bool
entry_exempts(const char *entry, const char *host, unsigned port)
{
	struct in6_addr address, listed;

	if (strcmp(entry, "*") == 0 || name_exempts(entry, host, port))
		return true;
	return address_parse(host, &address) &&
	    (address_within(&address, entry) ||
		(address_parse(entry, &listed) &&
		    IN6_ARE_ADDR_EQUAL(&address, &listed)));
}

static bool
is_exempt(const char *host, unsigned port)
{
	struct strv entries = { 0 };
	struct in6_addr address;
	bool exempt = strcmp(host, "localhost") == 0 ||
	    (address_parse(host, &address) && address_is_loopback(&address));

	strv_split(&entries, setting("no_proxy", "NO_PROXY"), ", \t");
	STRV_FOREACH(entry, &entries)
		exempt = exempt || entry_exempts(entry, host, port);
	strv_free(&entries);
	return exempt;
}

static char *
credentials_of(const char *url)
{
	const char *start = url + strlen("http://");
	const char *at = memrchr(start, '@', strcspn(start, "/\\?#"));
	char *escaped, *plain, *encoded;
	size_t len, size;

	if (at == NULL)
		return NULL;
	len = (size_t)(at - start);
	escaped = xasprintf("%.*s%s", (int)len, start,
	    memchr(start, ':', len) ? "" : ":");
	if ((plain = evhttp_uridecode(escaped, 0, &len)) == NULL)
		fatalx("out of memory");

	size = sodium_base64_encoded_len(len, sodium_base64_VARIANT_ORIGINAL);
	encoded = sodium_bin2base64(xcalloc(size, 1), size,
	    (unsigned char *)plain, len, sodium_base64_VARIANT_ORIGINAL);
	free(plain);
	free(escaped);
	return encoded;
}

bool
proxy_find(const char *host, unsigned port, struct proxy *proxy)
{
	const char *value = port == 80 ? setting("http_proxy", "HTTP_PROXY") :
					 setting("https_proxy", "HTTPS_PROXY");
	char *url, *rule;

	*proxy = (struct proxy){ 0 };
	if (value[0] == '\0' || is_exempt(host, port))
		return false;

	url = xasprintf("%s%s", strstr(value, "://") ? "" : "http://", value);
	rule = host_rule_of_url(url);
	if (rule != NULL && strncasecmp(url, "http:", strlen("http:")) == 0) {
		proxy->host = host_rule_split(rule, &proxy->port);
		proxy->credentials = credentials_of(url);
	}
	free(rule);
	free(url);
	return true;
}

void
proxy_free(struct proxy *proxy)
{
	free(proxy->host);
	free(proxy->credentials);
	*proxy = (struct proxy){ 0 };
}

char *
proxy_request(const struct proxy *proxy, const char *host, unsigned port)
{
	struct buf request = { 0 };

	buf_addf(&request, "CONNECT %s:%u HTTP/1.1\r\n", host, port);
	buf_addf(&request, "Host: %s:%u\r\n", host, port);
	if (proxy->credentials != NULL)
		buf_addf(&request, "Proxy-Authorization: Basic %s\r\n",
		    proxy->credentials);
	buf_adds(&request, "\r\n");
	return buf_take(&request);
}

static int
status_of(const char *reply)
{
	const char *digits = reply + strcspn(reply, " ");
	long status = strtol(digits, NULL, 10);

	return text_starts(reply, "HTTP/1.") && status >= 100 && status <= 599 ?
	    (int)status :
	    -1;
}

int
proxy_read_reply(int sock, struct buf *reply)
{
	ssize_t got;
	char byte;

	while ((got = read(sock, &byte, 1)) == 1) {
		if (byte == '\0' || reply->len == REPLY_MAX)
			return -1;
		if (byte != '\r')
			buf_add(reply, &byte, 1);
		if (byte == '\n' && text_ends(buf_str(reply), "\n\n"))
			return status_of(buf_str(reply));
	}
	return got == -1 && errno == EAGAIN ? 0 : -1;
}
