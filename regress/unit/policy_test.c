/* What a managed policy allows, and which version is the newer. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "lib/terms/host.h"
#include "lib/terms/policy.h"
#include "lib/version.h"

static void
two_rules_overlap_in_the_narrower(void **state)
{
	static const char *const rows[][3] = {
		{ "a.test", "a.test", "a.test" },
		{ "a.test", "b.test", "" },
		{ "*", "a.test", "a.test" },
		{ "*", "*.a.test", "*.a.test" },
		{ "*.test", "*.a.test", "*.a.test" },
		{ "*.a.test", "a.test", "" },
		{ "*.a.test", "aa.test", "" },
		{ "*:80", "localhost:80", "" },
		{ "*:443", "a.test", "a.test:443" },
		{ "a.test:22", "a.test", "" },
		{ "a.test:80", "a.test:443", "" },
	};

	for (size_t i = 0; i < 2 * nitems(rows); i++) {
		const char *const *row = rows[i / 2];
		char *both = host_rule_overlap(row[i % 2], row[1 - i % 2]);

		assert_string_equal(both != NULL ? both : "", row[2]);
		free(both);
	}
}

static void
a_refusal_names_the_file(void **state)
{
	static const struct {
		const char *text;
		enum policy_key key;
		const char *what;
		const char *why; /* NULL if it is allowed */
	} rows[] = {
		{ "{}", POLICY_DEPLOY },
		{ "{\"deploy\": true}", POLICY_DEPLOY },
		{ "{\"deploy\": false}", POLICY_UPDATES },
		{ "{\"deploy\": false}", POLICY_DEPLOY, NULL,
		    "FILE turns off deploy" },
		{ "{\"remote\": \"any\"}", POLICY_REMOTE, "a.test" },
		{ "{\"remote\": \"tailscale\"}", POLICY_REMOTE, "a.b.ts.net" },
		{ "{\"remote\": \"tailscale\"}", POLICY_REMOTE, "hosts.net",
		    "FILE allows" },
		{ "{\"remote\": \"tailscale\"}", POLICY_REMOTE, "a.ts.net.test",
		    "FILE allows" },
		{ "{\"remote\": \"off\"}", POLICY_REMOTE, "a.ts.net",
		    "FILE turns off" },
		{ "{\"allowedHosts\": [\"A.Test.\"]}", POLICY_HOSTS,
		    "a.test:443" },
		{ "{\"allowedHosts\": []}", POLICY_HOSTS, "*",
		    "FILE does not" },
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		json_t *root = json_loads(rows[i].text, 0, NULL);
		struct policy policy = { 0 };
		char *why;

		assert_null(policy_add(&policy, root, "FILE"));
		why = policy_forbids(&policy, rows[i].key, rows[i].what);
		if (rows[i].why == NULL ?
			why != NULL :
			why == NULL || strstr(why, rows[i].why) == NULL)
			fail_msg("row %zu", i);
		free(why);
		policy_free(&policy);
		json_decref(root);
	}
}

static void
versions_are_ordered_by_their_numbers(void **state)
{
	static const char *const rising[] = { "0.9.9", "0.10.0-rc.1", "0.10.0",
		"0.10.1+build", "1.0.0" };
	static const char *const unsound[] = { "", "9", "9.0", "v9.0.0",
		"9.0.0.0", "9.0.0 x", "9.0.0-\033", "9999999999.0.0" };

	for (size_t i = 0; i < nitems(rising); i++)
		for (size_t j = 0; j < nitems(rising); j++)
			assert_int_equal(version_is_newer(rising[i], rising[j]),
			    i > j);
	for (size_t i = 0; i < nitems(unsound); i++)
		assert_false(version_is_valid(unsound[i]));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(two_rules_overlap_in_the_narrower),
		cmocka_unit_test(a_refusal_names_the_file),
		cmocka_unit_test(versions_are_ordered_by_their_numbers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
