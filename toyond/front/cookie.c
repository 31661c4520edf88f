/* Toyon's cookies: making them, knowing them, and keeping them from servers. */

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/front/cookie.h"

/* Browsers take a cookie with this beginning only by https. */
#define PREFIX "__Secure-toyon-"
#define PASS PREFIX "preview="

/* Lax, so that a sign-in service can send the browser back to a preview. */
#define ATTRIBUTES "; Path=/; Secure; HttpOnly; SameSite=Lax"

#define DAY (24 * 60 * 60)
#define PASS_SECONDS (30 * DAY)
#define MARK_SECONDS (400 * DAY) /* the most that browsers allow */

/* Bounds the hashing that a stranger can cause. */
#define TRIES_MAX 16

/* Adds a signature of what the cookie holds so far, and of the subject. */
static void
sign(const struct gate_config *config, struct buf *cookie, const char *subject)
{
	char *text = xasprintf("%s %s", buf_str(cookie), subject);
	unsigned char mac[crypto_generichash_BYTES];
	char hex[2 * sizeof(mac) + 1];

	crypto_generichash(mac, sizeof(mac), (const unsigned char *)text,
	    strlen(text), config->key, sizeof(config->key));
	buf_adds(cookie, sodium_bin2hex(hex, sizeof(hex), mac, sizeof(mac)));
	free(text);
}

static struct buf
pass_until(const struct gate_config *config, long long end)
{
	struct buf cookie = { 0 };

	buf_addf(&cookie, PASS "%lld.", end);
	sign(config, &cookie, config->remote.name);
	return cookie;
}

static struct buf
mark_of(const struct gate_config *config, unsigned port)
{
	struct buf cookie = { 0 };

	buf_addf(&cookie, PREFIX "%u=", port);
	sign(config, &cookie, config->remote.lent[port - REMOTE_FIRST_PORT]);
	return cookie;
}

char *
cookie_new_pass(const struct gate_config *config)
{
	struct buf cookie = pass_until(config, time(NULL) + PASS_SECONDS);

	buf_addf(&cookie, ATTRIBUTES "; Max-Age=%d", PASS_SECONDS);
	if (config->remote.form == REMOTE_SUBDOMAINS)
		buf_addf(&cookie, "; Domain=%s", config->remote.name);
	return buf_take(&cookie);
}

char *
cookie_new_mark(const struct gate_config *config, unsigned port)
{
	struct buf cookie = mark_of(config, port);

	buf_addf(&cookie, ATTRIBUTES "; Max-Age=%d", MARK_SECONDS);
	return buf_take(&cookie);
}

static struct strv
cookies_of(const struct head *h)
{
	struct strv cookies = { 0 };

	for (size_t i = 0; i + 1 < h->fields.n; i += 2)
		if (head_same(h->fields.v[i], "Cookie"))
			strv_split(&cookies, h->fields.v[i + 1], "; \t");
	return cookies;
}

static bool
is_same(const struct buf *good, const char *offered)
{
	return strlen(offered) == good->len &&
	    sodium_memcmp(offered, good->data, good->len) == 0;
}

static bool
is_good_pass(const struct gate_config *config, const char *offered)
{
	long long end = strtoll(offered + strlen(PASS), NULL, 10);
	struct buf good = pass_until(config, end);
	bool same = is_same(&good, offered);

	buf_free(&good);
	return same && end > time(NULL);
}

/* Browsers send those with a longer path first, so ours is among the last. */
bool
cookie_has_pass(const struct gate_config *config, const struct head *h)
{
	struct strv cookies = cookies_of(h);
	unsigned tries = 0;
	bool found = false;

	for (size_t i = cookies.n; i > 0 && !found; i--)
		if (text_starts(cookies.v[i - 1], PASS) && tries++ < TRIES_MAX)
			found = is_good_pass(config, cookies.v[i - 1]);
	strv_free(&cookies);
	return found;
}

bool
cookie_has_mark(const struct gate_config *config, const struct head *h,
    unsigned port)
{
	struct strv cookies = cookies_of(h);
	struct buf good = mark_of(config, port);
	bool found = false;

	STRV_FOREACH(cookie, &cookies)
		found |= is_same(&good, cookie);
	buf_free(&good);
	strv_free(&cookies);
	return found;
}

/* Wherever the name stands: a browser sends "=NAME=x" back as "NAME=x". */
static bool
names_ours(const char *text)
{
	return strcasestr(text, PREFIX) != NULL;
}

static void
keep_others(char **field)
{
	struct strv cookies = { 0 }, kept = { 0 };

	strv_split(&cookies, *field, ";");
	STRV_FOREACH(cookie, &cookies)
		if (!names_ours(cookie))
			strv_add(&kept, cookie + strspn(cookie, " \t"));
	free(*field);
	*field = strv_join(&kept, "; ");
	strv_free(&kept);
	strv_free(&cookies);
}

static bool
is_spent(const char *name, const char *value)
{
	return (head_same(name, "Cookie") && *value == '\0') ||
	    (head_same(name, "Set-Cookie") && names_ours(value));
}

void
cookie_strip(struct head *h)
{
	for (size_t i = 0; i + 1 < h->fields.n; i += 2)
		if (head_same(h->fields.v[i], "Cookie") &&
		    names_ours(h->fields.v[i + 1]))
			keep_others(&h->fields.v[i + 1]);
	head_remove_if(h, is_spent);
}
