/*
 * The gate against toyon-trust(7), on random requests.  Each is built from
 * parts whose meaning is known, so no name is parsed here.
 */

#include <ctype.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/xmalloc.h"
#include "regress/unit/random.h"
#include "toyond/front/cookie.h"
#include "toyond/front/gate.h"

/* The worktree is that of a preview, and form what a remote name needs. */
static const struct place {
	const char *authority;
	enum route route;
	char worktree;
	bool remote;
	enum remote_form form;
} places[] = {
	{ "toyon.localhost:4141", ROUTE_SITE },
	{ "localhost:4141", ROUTE_SITE },
	{ "127.0.0.1:4141", ROUTE_SITE },
	{ "[::1]:4141", ROUTE_SITE },
	{ "web-s1.toyon.localhost:4141", ROUTE_PREVIEW, '1' },
	{ "api-s1.toyon.localhost:4141", ROUTE_PREVIEW, '1' },
	{ "web-s2.toyon.localhost:4141", ROUTE_PREVIEW, '2' },
	{ "box.test", ROUTE_SITE, 0, true },
	{ "web-s1.box.test", ROUTE_PREVIEW, '1', true, REMOTE_SUBDOMAINS },
	{ "web-s2.box.test", ROUTE_PREVIEW, '2', true, REMOTE_SUBDOMAINS },
	{ "box.test:10001", ROUTE_PREVIEW, '1', true, REMOTE_ON_PORTS },
	{ "box.test:10002", ROUTE_PREVIEW, '2', true, REMOTE_ON_PORTS },
}, strangers[] = { { "evil.test" }, { "localhost.evil.test:4141" },
	{ "evillocalhost:4141" }, { "127.0.0.1.evil.test" }, { "evilbox.test" },
	{ "box.test.evil.test" }, { "box.test:8443" }, { "box.test:10009" },
	{ "localhost:4141@evil.test" }, { "evil.test/.localhost" },
	{ "[::1].evil.test" }, { "192.0.2.1:4141" }, { "null" }, { "" } };

enum cookie {
	NONE,
	GOOD,
	FORGED,
	OF_OLD_TOKEN
};

struct request {
	struct gate_config config;
	const struct place *to, *from; /* from is NULL with no Origin */
	bool inside, https, for_mcp, two_hosts;
	enum cookie cookie;
};

static const struct place *
any_place(void)
{
	return below(4) > 0 ? &PICK(places) : &PICK(strangers);
}

static void
add(struct head *h, const char *name, const char *start, const char *value)
{
	char *field = xstrdup(name), *text = xasprintf("%s%s", start, value);

	for (char *c = field; *c != '\0'; c++)
		*c = (char)(below(2) ? toupper(*c) : *c);
	head_add(h, field, text);
	free(text);
	free(field);
}

static void
add_cookie(struct head *h, const struct request *r)
{
	struct gate_config signer = r->config;
	char *pass;

	signer.key[0] ^= r->cookie == OF_OLD_TOKEN;
	pass = cookie_new_pass(&signer);
	*strchr(pass, ';') = '\0';
	if (r->cookie == FORGED)
		pass[below(strlen(pass))] ^= 1;
	add(h, "cookie", below(2) ? "a=b; " : "", pass);
	free(pass);

	for (unsigned port = 10001; port <= 10002; port++) {
		add(h, "cookie", "", pass = cookie_new_mark(&signer, port));
		free(pass);
	}
}

static struct verdict
judge(const struct request *r)
{
	struct head h = { .method = "POST", .major = 1, .minor = 1 };
	struct verdict v;

	buf_adds(&h.target, r->for_mcp ? "/mcp" : "/api/v1/status");
	add(&h, "host", "", r->to->authority);
	if (r->two_hosts)
		add(&h, "host", "", any_place()->authority);
	if (r->from != NULL)
		add(&h, "origin", r->from->remote ? "https://" : "http://",
		    r->from->authority);
	if (r->https || (r->to->remote && below(2)))
		add(&h, "x-forwarded-proto", "", r->https ? "https" : "http");
	if (r->cookie != NONE)
		add_cookie(&h, r);

	v = (r->inside ? gate_inside : gate)(&r->config, &h);
	head_free(&h);
	return v;
}

static bool
is_reachable(const struct request *r)
{
	if (r->to->route == ROUTE_REFUSED || r->two_hosts)
		return false;
	if (!r->to->remote)
		return r->inside || !r->https;
	return !r->inside && r->https && r->config.remote.form != REMOTE_OFF &&
	    (r->to->route == ROUTE_SITE ||
		(r->to->form == r->config.remote.form && r->cookie == GOOD));
}

/* Toyon's page may call Toyon, and a worktree's pages its own previews. */
static bool
is_own_page(const struct request *r)
{
	return r->from == NULL ||
	    (r->from->route == r->to->route &&
		r->from->worktree == r->to->worktree &&
		r->from->remote == r->to->remote &&
		r->from->form == r->to->form);
}

static enum route
promised(const struct request *r)
{
	if (!is_reachable(r) || !is_own_page(r) ||
	    (r->inside && r->to->route == ROUTE_SITE && !r->for_mcp))
		return ROUTE_REFUSED;
	return r->to->route;
}

static bool
try_one(void)
{
	struct request r = { { 4141,
	    { below(REMOTE_FORMS), "box.test", { "web-s1", "web-s2" } } } };
	struct verdict v;

	r.to = any_place();
	r.from = below(3) == 0 ? NULL : below(3) == 0 ? r.to : any_place();
	r.inside = below(4) == 0;
	r.https = r.to->remote ^ (below(5) == 0);
	r.for_mcp = below(2);
	r.two_hosts = below(20) == 0;
	r.cookie = below(2) ? GOOD : below(OF_OLD_TOKEN + 1);

	if ((v = judge(&r)).route != promised(&r))
		fail_msg("route %d to %s from %s", v.route, r.to->authority,
		    r.from != NULL ? r.from->authority : "no page");
	if (v.route == ROUTE_REFUSED) {
		assert_true(v.status >= 400 && v.status < 500 && v.why != NULL);
		return false;
	}
	assert_int_equal(v.remote, r.to->remote);
	assert_int_equal(v.name[strlen("web-s")], r.to->worktree);
	return true;
}

static void
admits_as_promised(void **state)
{
	uint64_t steps = random_setting("STEPS", 50000), admitted = 0;

	for (uint64_t i = 0; i < steps; i++)
		admitted += try_one();
	assert_in_range(admitted, steps / 10, steps / 2);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(admits_as_promised),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
