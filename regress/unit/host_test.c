/* Host names and rules. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "lib/cdefs.h"
#include "lib/terms/host.h"

#define TEN "abcdefghij"
#define LABEL_63 TEN TEN TEN TEN TEN TEN "abc"
#define NAME_253 \
	LABEL_63 "." LABEL_63 "." LABEL_63 "." TEN TEN TEN TEN TEN TEN "a"

static void
a_rule_has_one_spelling(void **state)
{
	static const char *const rows[][2] = {
		{ "example.com", "example.com" },
		{ "Example.COM.", "example.com" },
		{ "example.com.:0443", "example.com:443" },
		{ "my_db", "my_db" },
		{ "1password.com", "1password.com" },
		{ "xn--bcher-kva.example", "xn--bcher-kva.example" },
		{ NAME_253 ".", NAME_253 },
		{ "*", "*" },
		{ "*:22", "*:22" },
		{ "*.Example.com.:8443", "*.example.com:8443" },
		{ "10.0.0.1:5432", "10.0.0.1:5432" },
		{ "[2001:DB8:0::1]", "[2001:db8::1]" },
		{ "[::ffff:10.0.0.1]:80", "10.0.0.1:80" },
		{ "LOCALHOST.:5432", "localhost:5432" },
		{ "app.localhost:3000", "localhost:3000" },
		{ "127.0.0.1:5432", "localhost:5432" },
		{ "0.0.0.0:5432", "localhost:5432" },
		{ "[::1]:5432", "localhost:5432" },
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		const char *why = NULL;
		char *rule = host_rule_clean(rows[i][0], &why);

		if (rule == NULL)
			fail_msg("%s: %s", rows[i][0], why);
		assert_string_equal(rule, rows[i][1]);
		free(rule);
	}
}

static void
a_bad_rule_is_explained(void **state)
{
	static const char *const rows[][2] = {
		{ "https://example.com", "not a URL" },
		{ "example.com/path", "no path" },
		{ "10.0.0.0/8", "no range" },
		{ "localhost", "localhost:5432" },
		{ "127.0.0.1", "localhost:5432" },
		{ "2001:db8::1", "brackets" },
		{ "example.com:", "a port" },
		{ "example.com:0", "a port" },
		{ "example.com:65536", "a port" },
		{ "example.com:+80", "a port" },
		{ "example.com:http", "a port" },
		{ "*example.com", "a wildcard" },
		{ "a.*.com", "a wildcard" },
		{ "*.", "a wildcard" },
		{ "*.localhost:80", "a wildcard" },
		{ "*.10.0.0.1", "a wildcard" },
		{ "", "a host" },
		{ ".", "a host" },
		{ ":80", "a host" },
		{ ".example.com", "a host" },
		{ "example.com..", "a host" },
		{ "-f.example.com", "a host" },
		{ "exa mple.com", "a host" },
		{ "example.com\n", "a host" },
		{ "user@example.com", "a host" },
		{ "b\xc3\xbc"
		  "cher.example",
		    "ASCII" },
		{ LABEL_63 "d.com", "a host" },
		{ NAME_253 "b", "a host" },
		{ "127.1:80", "in full" },
		{ "2130706433:80", "in full" },
		{ "0x7f000001:80", "in full" },
		{ "0177.0.0.1:80", "in full" },
		{ "10.0.0.1.:80", "in full" },
		{ "[fe80::1%lo]:80", "a host" },
		{ "[::1", "a host" },
		{ "[::1]x:80", "a host" },
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		const char *why = "";

		if (host_rule_clean(rows[i][0], &why) != NULL ||
		    strstr(why, rows[i][1]) == NULL)
			fail_msg("%s: %s", rows[i][0], why);
	}
}

static void
a_name_does_not_end_at_a_nul(void **state)
{
	static const char name[] = "example.com\0.example.net";

	assert_null(host_clean(name, sizeof(name) - 1));
}

static void
a_url_gives_its_host_and_port(void **state)
{
	static const char *const rows[][2] = {
		{ "https://Example.com/v1", "example.com:443" },
		{ "HTTP://example.com?a=b:1", "example.com:80" },
		{ "http://u:p@ss@example.com:81/@x", "example.com:81" },
		{ "https://example.com\\@example.net/", "example.com:443" },
		{ "http://127.0.0.1:8080", "localhost:8080" },
		{ "http://[2001:db8::1]/", "[2001:db8::1]:80" },
		{ "https://*/", "none" },
		{ "https://*.example.com/", "none" },
		{ "https://example.com:x/", "none" },
		{ "https:///path", "none" },
		{ "file:///etc", "none" },
		{ "example.com", "none" },
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		char *rule = host_rule_of_url(rows[i][0]);

		assert_string_equal(rule == NULL ? "none" : rule, rows[i][1]);
		free(rule);
	}
}

static void
a_rule_covers_what_it_says(void **state)
{
	static const struct {
		const char *rule;
		const char *host;
		unsigned port;
		bool covers;
	} rows[] = {
		{ "example.com", "example.com", 80, true },
		{ "example.com", "example.com", 443, true },
		{ "example.com", "example.com", 22, false },
		{ "example.com:22", "example.com", 22, true },
		{ "example.com:22", "example.com", 443, false },
		{ "example.com", "www.example.com", 443, false },
		{ "example.com", "example.com.example.net", 443, false },
		{ "example.com", "example.co", 443, false },
		{ "*.example.com", "a.example.com", 443, true },
		{ "*.example.com", "a.b.example.com", 443, true },
		{ "*.example.com", "example.com", 443, false },
		{ "*.example.com", "anexample.com", 443, false },
		{ "*", "a", 443, true },
		{ "*", "192.0.2.1", 80, true },
		{ "*", "example.com", 22, false },
		{ "*:22", "example.com", 22, true },
		{ "*", "localhost", 80, false },
		{ "[2001:db8::1]:22", "[2001:db8::1]", 22, true },
		{ "[2001:db8::1]", "[2001:db8::1]", 1, false },
	};

	for (size_t i = 0; i < nitems(rows); i++)
		if (host_rule_covers(rows[i].rule, rows[i].host,
			rows[i].port) != rows[i].covers)
			fail_msg("%s and %s:%u", rows[i].rule, rows[i].host,
			    rows[i].port);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_rule_has_one_spelling),
		cmocka_unit_test(a_bad_rule_is_explained),
		cmocka_unit_test(a_name_does_not_end_at_a_nul),
		cmocka_unit_test(a_url_gives_its_host_and_port),
		cmocka_unit_test(a_rule_covers_what_it_says),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
