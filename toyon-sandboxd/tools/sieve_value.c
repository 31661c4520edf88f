/* Taking passwords and tokens out of the URLs in a setting's value. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/terms/host.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/tools/sieve.h"

#define QUOTES "\"'"
#define BETWEEN_WORDS " \t,|" QUOTES

#define TOKEN_MIN 16 /* the shortest that a registry is known to issue */
#define UUID_LEN 36

/*
 * A password with a raw slash or hash in it passes for a port and a path.  The
 * sign is an @ further on, unless that starts a part as an npm scope does.
 */
static bool
is_ambiguous(const char *authority, const char *host)
{
	const char *at = strchr(host, '@');

	return strcspn(authority, "?#\\") < (size_t)(host - authority) ||
	    (at != NULL && at[-1] != '/' && strchr(host, ':') != NULL);
}

/* In words, few letters are next to a digit, or a capital after a small one. */
static bool
looks_random(const char *part)
{
	size_t len = strlen(part), jumps = 0;

	for (size_t i = 1; i < len; i++) {
		unsigned char a = part[i - 1], b = part[i];

		jumps += (islower(a) && isupper(b)) ||
		    (isalpha(a) && isdigit(b)) || (isdigit(a) && isalpha(b));
	}
	return len >= TOKEN_MIN && jumps * 4 >= len;
}

static bool
is_uuid(const char *part)
{
	return strlen(part) == UUID_LEN && part[8] == '-' &&
	    strspn(part, "0123456789abcdefABCDEF-") == UUID_LEN;
}

/* Some registries name a feed by a UUID; others put one after /auth/. */
static bool
has_token(const char *host)
{
	char *path = xstrndup(host, strcspn(host, "?#"));
	struct strv parts = { 0 };
	bool found = false;

	strv_split(&parts, path, "/");
	for (size_t i = 1; i < parts.n && !found; i++)
		if (is_uuid(parts.v[i]))
			found = strcmp(parts.v[i - 1], "auth") == 0;
		else
			found = looks_random(parts.v[i]);
	strv_free(&parts);
	free(path);
	return found;
}

/* The scheme may have something before it: sparse+https, or name=https. */
static void
add_url(struct buf *out, const char *word, struct strv *hosts)
{
	const char *authority = strstr(word, "://") + strlen("://");
	const char *host = authority + strcspn(authority, "/");
	const char *web = authority - strlen("://");
	char *rule;

	while (host > authority && host[-1] != '@')
		host--;
	while (web > word && strchr("+=", web[-1]) == NULL)
		web--;

	rule = is_ambiguous(authority, host) ? NULL : host_rule_of_url(web);
	if (rule == NULL ? !text_starts(web, "file:") : has_token(host)) {
		/* Dropping it would send private names to a public registry. */
		buf_add(out, word, (size_t)(web - word));
		buf_adds(out, rule == NULL ? SIEVE_NOWHERE : SIEVE_WITHHELD);
	} else {
		buf_add(out, word, (size_t)(authority - word));
		buf_add(out, host, strcspn(host, "?#"));
	}

	if (rule != NULL && hosts != NULL)
		strv_add_once(hosts, rule);
	free(rule);
}

static void
note_certificate(const char *value, struct sieve_needs *needs)
{
	const char *start = value + strspn(value, QUOTES);
	char *path = xstrndup(start, strcspn(start, QUOTES));

	strv_add_once(&needs->certificates, path);
	free(path);
}

void
sieve_value(struct buf *out, const char *value, enum sieve_kind kind,
    struct sieve_needs *needs)
{
	struct strv *hosts = kind == SIEVE_REGISTRY ? &needs->hosts : NULL;

	if (kind == SIEVE_CERTIFICATE)
		note_certificate(value, needs);

	while (*value != '\0') {
		size_t gap = strspn(value, BETWEEN_WORDS);
		size_t len = strcspn(value + gap, BETWEEN_WORDS);
		char *word = xstrndup(value + gap, len);
		const char *at = strrchr(word, '@');

		buf_add(out, value, gap);
		if (strstr(word, "://") != NULL)
			add_url(out, word, hosts);
		else /* Go takes a proxy, password and all, with no scheme. */
			buf_adds(out,
			    at != NULL && hosts != NULL ? at + 1 : word);
		value += gap + len;
		free(word);
	}
}
