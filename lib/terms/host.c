/* The one reading of host names, and of the rules that allow them. */

#include <sys/socket.h>

#include <arpa/inet.h>
#include <netinet/in.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/terms/host.h"
#include "lib/text.h"
#include "lib/xmalloc.h"

#define DIGITS "0123456789"
#define LABEL_BYTES "abcdefghijklmnopqrstuvwxyz" DIGITS "-_"
#define LABEL_MAX 63

static char *
spell_ipv4(const void *bytes)
{
	char text[INET_ADDRSTRLEN];

	inet_ntop(AF_INET, bytes, text, sizeof(text));
	if (strcmp(text, "127.0.0.1") == 0 || strcmp(text, "0.0.0.0") == 0)
		return xstrdup("localhost");
	return xstrdup(text);
}

static char *
clean_ipv6(char *bracketed)
{
	struct in6_addr address;
	char text[INET6_ADDRSTRLEN];

	if (!text_ends(bracketed, "]"))
		return NULL;
	bracketed[strlen(bracketed) - 1] = '\0';
	if (inet_pton(AF_INET6, bracketed + 1, &address) != 1)
		return NULL;

	if (IN6_IS_ADDR_V4MAPPED(&address))
		return spell_ipv4(&address.s6_addr[12]);
	if (IN6_IS_ADDR_LOOPBACK(&address) || IN6_IS_ADDR_UNSPECIFIED(&address))
		return xstrdup("localhost");
	return xasprintf("[%s]",
	    inet_ntop(AF_INET6, &address, text, sizeof(text)));
}

/* Resolvers take 127.1, 0x7f000001 and 0177.0.0.1 for addresses. */
static bool
is_number(const char *label)
{
	if (text_starts(label, "0x"))
		return label[2 + strspn(label + 2, DIGITS "abcdef")] == '\0';
	return label[strspn(label, DIGITS)] == '\0';
}

static bool
is_name(const char *text)
{
	if (strlen(text) > HOST_MAX)
		return false;
	for (const char *label = text;;) {
		size_t len = strspn(label, LABEL_BYTES);

		if (len == 0 || len > LABEL_MAX || label[0] == '-')
			return false;
		if (label[len] != '.')
			return label[len] == '\0' && !is_number(label);
		label += len + 1;
	}
}

static char *
clean_lower_case(char *text)
{
	struct in_addr address;

	if (text[0] == '[')
		return clean_ipv6(text);
	if (inet_pton(AF_INET, text, &address) == 1)
		return spell_ipv4(&address);

	if (text_ends(text, "."))
		text[strlen(text) - 1] = '\0';
	if (!is_name(text))
		return NULL;
	return xstrdup(text_ends(text, ".localhost") ? "localhost" : text);
}

char *
host_clean(const char *text, size_t len)
{
	char *copy, *host;

	if (memchr(text, '\0', len) != NULL)
		return NULL;

	copy = xstrndup(text, len);
	for (char *c = copy; *c != '\0'; c++)
		if (*c >= 'A' && *c <= 'Z')
			*c += 'a' - 'A';
	host = clean_lower_case(copy);
	free(copy);
	return host;
}

/* How much of HOST or HOST:PORT is the host. */
static size_t
host_length(const char *text)
{
	size_t bracketed = text[0] == '[' ? strcspn(text, "]") : 0;

	return bracketed + strcspn(text + bracketed, ":");
}

/* Reads ":PORT".  Anything else is 0. */
static unsigned
read_port(const char *text)
{
	if (text[0] != ':' || text[1 + strspn(text + 1, DIGITS)] != '\0')
		return 0;
	return (unsigned)strtonum(text + 1, 1, 65535, NULL);
}

static char *
clean_pattern(const char *text, size_t len)
{
	char *suffix, *pattern = NULL;

	if (len == 1 && text[0] == '*')
		return xstrdup("*");
	if (!text_starts(text, "*."))
		return host_clean(text, len);

	suffix = host_clean(text + 2, len - 2);
	if (suffix != NULL && is_name(suffix) &&
	    strcmp(suffix, "localhost") != 0)
		pattern = xasprintf("*.%s", suffix);
	free(suffix);
	return pattern;
}

/* What is wrong with text, whose host came out as pattern, or NULL. */
static const char *
rule_fault(const char *text, const char *pattern)
{
	const char *rest = text + host_length(text);

	if (strstr(text, "://") != NULL)
		return "give a host, not a URL, as in example.com or "
		       "example.com:8443";
	if (strchr(text, '/') != NULL)
		return "a rule names one host, with no path and no range of "
		       "addresses";
	if (rest[0] == ':' && strchr(rest + 1, ':') != NULL)
		return "an IPv6 address goes in brackets, as in "
		       "[2001:db8::1]:443";
	if (pattern == NULL && strchr(text, '*') != NULL)
		return "a wildcard is * alone or comes before a public domain, "
		       "as in *.example.com";
	if (pattern == NULL)
		return "a host is an ASCII name such as example.com, or an "
		       "address written in full";
	if (rest[0] != '\0' && read_port(rest) == 0)
		return "a port is a number from 1 to 65535";
	if (rest[0] == '\0' && strcmp(pattern, "localhost") == 0)
		return "say which of this machine's ports, as in "
		       "localhost:5432";
	return NULL;
}

char *
host_rule_clean(const char *text, const char **why)
{
	size_t len = host_length(text);
	unsigned port = read_port(text + len);
	char *pattern = clean_pattern(text, len), *rule = NULL;
	const char *fault = rule_fault(text, pattern);

	if (fault != NULL)
		*why = fault;
	else if (port == 0)
		rule = xstrdup(pattern);
	else
		rule = xasprintf("%s:%u", pattern, port);
	free(pattern);
	return rule;
}

char *
host_rule_of_url(const char *url)
{
	char *authority, *host, *rule = NULL;
	const char *text, *at;
	unsigned port;
	size_t len;

	if (strncasecmp(url, "https://", strlen("https://")) == 0)
		port = 443;
	else if (strncasecmp(url, "http://", strlen("http://")) == 0)
		port = 80;
	else
		return NULL;

	text = strchr(url, '/') + 2;
	authority = xstrndup(text, strcspn(text, "/\\?#"));
	at = strrchr(authority, '@');
	text = at == NULL ? authority : at + 1;

	len = host_length(text);
	if (text[len] != '\0')
		port = read_port(text + len);
	host = host_clean(text, len);
	if (host != NULL && port != 0)
		rule = xasprintf("%s:%u", host, port);
	free(host);
	free(authority);
	return rule;
}

char *
host_rule_split(const char *rule, unsigned *port)
{
	size_t len = host_length(rule);

	*port = read_port(rule + len);
	return xstrndup(rule, len);
}

bool
host_rule_is_wildcard(const char *rule)
{
	return rule[0] == '*';
}

bool
host_rule_covers(const char *rule, const char *host, unsigned port)
{
	size_t len = host_length(rule), host_len = strlen(host);

	if (rule[len] == '\0' ? port != 80 && port != 443 :
				port != read_port(rule + len))
		return false;
	if (!host_rule_is_wildcard(rule))
		return host_len == len && memcmp(host, rule, len) == 0;

	/* What follows the star starts with a dot, or is empty. */
	return strcmp(host, "localhost") != 0 && host_len >= len &&
	    memcmp(host + host_len - (len - 1), rule + 1, len - 1) == 0;
}

/* Whether the first pattern covers all that the second does. */
static bool
includes(const char *wide, const char *narrow)
{
	if (host_rule_is_wildcard(wide) && strcmp(narrow, "localhost") != 0)
		return text_ends(narrow, wide + 1);
	return strcmp(wide, narrow) == 0;
}

char *
host_rule_overlap(const char *a, const char *b)
{
	unsigned a_port, b_port, port;
	char *a_host = host_rule_split(a, &a_port), *rule = NULL;
	char *b_host = host_rule_split(b, &b_port);
	const char *host = includes(a_host, b_host) ? b_host : a_host;
	bool web;

	port = a_port != 0 ? a_port : b_port;
	web = (a_port == 0 || b_port == 0) && (port == 80 || port == 443);
	if (includes(b_host, host) && (a_port == b_port || web))
		rule = port != 0 ? xasprintf("%s:%u", host, port) :
				   xstrdup(host);
	free(a_host);
	free(b_host);
	return rule;
}
