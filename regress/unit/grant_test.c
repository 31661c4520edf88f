/* Where egress lets a connection go, and by which way. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "lib/terms/home.h"
#include "toyond/egress/address.h"
#include "toyond/egress/grant.h"
#include "toyond/egress/proxy.h"

static void
expect_public(const char *list, bool public)
{
	struct strv texts = { 0 };
	struct in6_addr address;

	strv_split(&texts, list, " ");
	STRV_FOREACH(text, &texts)
		if (!address_parse(text, &address) ||
		    address_is_public(&address) != public)
			fail_msg("%s", text);
	strv_free(&texts);
}

static void
only_public_addresses_are_public(void **state)
{
	expect_public("9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 "
		      "172.15.255.255 172.32.0.0 198.17.255.255 198.20.0.0 "
		      "223.255.255.255 ::ffff:11.0.0.1 64:ff9b::11.0.0.1 "
		      "2001:200::1 2a00::1",
	    true);
	expect_public("0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.0 100.127.255.255 "
		      "127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.0 "
		      "172.31.255.255 192.0.0.1 192.168.1.1 198.19.255.255 "
		      "224.0.0.1 255.255.255.255 :: ::1 ::11.0.0.1 "
		      "::ffff:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2001::1 "
		      "2002:a00:1::1 fc00::1 fd12::1 fe80::1 ff02::1",
	    false);
}

static void
the_strongest_rule_counts(void **state)
{
	struct strv rules = { 0 };

	assert_int_equal(grant_find(&rules, "a.example", 443), GRANT_NONE);

	strv_extend(&rules, ARGV("*.example", "a.example:443", "db.test:5432"));
	assert_int_equal(grant_find(&rules, "a.example", 443), GRANT_EXACT);
	assert_int_equal(grant_find(&rules, "a.example", 80), GRANT_WILDCARD);
	assert_int_equal(grant_find(&rules, "a.example", 22), GRANT_NONE);

	assert_int_equal(grant_find_any_port(&rules, "db.test"), GRANT_EXACT);
	assert_int_equal(grant_find_any_port(&rules, "b.example"),
	    GRANT_WILDCARD);
	assert_int_equal(grant_find_any_port(&rules, "b.test"), GRANT_NONE);
	strv_free(&rules);
}

static void
a_grant_reaches_so_far(void **state)
{
	static const struct {
		const char *address;
		enum grant grant;
		unsigned port;
		bool own;
		const char *why;
	} rows[] = {
		{ "11.0.0.1", GRANT_NONE, 443, false, "not an allowed host" },
		{ "11.0.0.1", GRANT_WILDCARD, 443, false, "reached" },
		{ "11.0.0.1", GRANT_WILDCARD, 443, true, "this machine" },
		{ "10.0.0.1", GRANT_WILDCARD, 443, false, "private" },
		{ "10.0.0.1", GRANT_EXACT, 443, true, "reached" },
		{ "10.0.0.1", GRANT_EXACT, HOME_DEFAULT_PORT, false,
		    "reached" },
		{ "10.0.0.1", GRANT_EXACT, HOME_DEFAULT_PORT, true,
		    "own port" },
	};

	unsetenv("TOYON_PORT");
	for (size_t i = 0; i < nitems(rows); i++) {
		struct in6_addr address;
		const char *why;

		assert_true(address_parse(rows[i].address, &address));
		why = grant_bars(rows[i].grant, &address, rows[i].port,
		    rows[i].own);
		if (strstr(why == NULL ? "reached" : why, rows[i].why) == NULL)
			fail_msg("row %zu", i);
	}
}

static void
a_wildcard_sends_no_private_name_to_a_proxy(void **state)
{
	unsetenv("TOYON_PORT");
	assert_null(grant_bars_unseen(GRANT_WILDCARD, "a.example", 443));
	assert_null(grant_bars_unseen(GRANT_EXACT, "wiki", 443));
	assert_non_null(grant_bars_unseen(GRANT_WILDCARD, "wiki", 443));
	assert_non_null(grant_bars_unseen(GRANT_WILDCARD, "a.internal", 443));
	assert_non_null(grant_bars_unseen(GRANT_EXACT, "a.example",
	    HOME_DEFAULT_PORT));
}

static void
no_proxy_exempts_hosts(void **state)
{
	static const struct {
		const char *no_proxy;
		const char *host;
		bool proxied;
	} rows[] = {
		{ "", "a.example", true },
		{ "", "localhost", false },
		{ "", "127.0.0.2", false },
		{ "*", "a.example", false },
		{ "b.example, A.example", "a.example", false },
		{ "a.example", "www.a.example", false },
		{ ".a.example", "a.example", false },
		{ "*.a.example", "www.a.example", false },
		{ "a.example", "aa.example", true },
		{ "a.example:443", "a.example", false },
		{ "a.example:80", "a.example", true },
		{ "10.0.0.0/8", "10.1.2.3", false },
		{ "10.0.0.0/8", "11.1.2.3", true },
		{ "10.0.0.0/99", "10.0.0.0", true },
		{ "fd12::1", "[fd12::1]", false },
	};

	setenv("https_proxy", "proxy.example:3128", 1);
	unsetenv("no_proxy");
	for (size_t i = 0; i < nitems(rows); i++) {
		struct proxy proxy;

		setenv("NO_PROXY", rows[i].no_proxy, 1);
		if (proxy_find(rows[i].host, 443, &proxy) != rows[i].proxied)
			fail_msg("%s and %s", rows[i].no_proxy, rows[i].host);
		proxy_free(&proxy);
	}
}

static void
a_proxy_of_another_kind_is_not_bypassed(void **state)
{
	struct proxy proxy;

	setenv("https_proxy", "socks5://proxy.example:1080", 1);
	setenv("no_proxy", "b.example", 1);
	assert_true(proxy_find("a.example", 443, &proxy));
	assert_null(proxy.host);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_public_addresses_are_public),
		cmocka_unit_test(the_strongest_rule_counts),
		cmocka_unit_test(a_grant_reaches_so_far),
		cmocka_unit_test(a_wildcard_sends_no_private_name_to_a_proxy),
		cmocka_unit_test(no_proxy_exempts_hosts),
		cmocka_unit_test(a_proxy_of_another_kind_is_not_bypassed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
