/* What auto mode allows an agent, and what it refuses. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "lib/cdefs.h"
#include "toyond/chat/permit.h"

static const struct permit_target inside = { "/w/a", true, ACCESS_WRITE },
				  hidden = { "/secret", true, ACCESS_HIDDEN },
				  shown = { "/usr/a", true, ACCESS_READ },
				  settings = { "/w/.mcp.json", true,
					  ACCESS_PROTECTED },
				  scratch = { "/home/a", true, ACCESS_SCRATCH },
				  unresolved = { "/w/loop", false,
					  ACCESS_WRITE };

static const struct row {
	enum mode mode;
	bool writes, unbounded;
	const struct permit_target *targets[2];
	const char *refused, *because; /* NULL if it is allowed */
} rows[] = {
	{ MODE_AUTO, false, false, { NULL } },
	{ MODE_AUTO, false, false, { &hidden } },
	{ MODE_AUTO, true, false, { &inside } },
	{ MODE_AUTO, true, false, { &inside, &inside } },

	{ MODE_AUTO, true, false, { &hidden }, "/secret", "outside" },
	{ MODE_AUTO, true, false, { &shown }, "/usr/a", "read-only" },
	{ MODE_AUTO, true, false, { &settings }, "/w/.mcp.json", "configures" },
	{ MODE_AUTO, true, false, { &scratch }, "/home/a", "thrown away" },
	{ MODE_AUTO, true, false, { &unresolved }, "/w/loop", "not tell" },
	{ MODE_AUTO, true, false, { &inside, &hidden }, "/secret", "outside" },
	{ MODE_AUTO, true, false, { &hidden, &inside }, "/secret", "outside" },
	{ MODE_AUTO, true, false, { NULL }, "title", "which file" },
	{ MODE_AUTO, true, true, { &inside }, "title", "too many" },

	{ MODE_ASK, true, false, { &inside }, "title", "only in auto" },
	{ MODE_PLAN, false, false, { NULL }, "title", "only in auto" },
};

static void
check(const struct row *row)
{
	struct permit_target targets[2];
	struct permit_request request = { "title", row->writes, targets, 0,
		row->unbounded };
	struct permit_verdict verdict;

	for (size_t i = 0; i < nitems(targets) && row->targets[i] != NULL; i++)
		targets[request.count++] = *row->targets[i];
	verdict = permit(row->mode, &request);

	assert_int_equal(verdict.allowed, row->refused == NULL);
	if (verdict.allowed)
		return;
	assert_string_equal(verdict.what, row->writes ? "write" : "command");
	assert_string_equal(verdict.target, row->refused);
	assert_non_null(strstr(verdict.reason, row->because));
}

static void
decides_as_the_table_says(void **state)
{
	for (size_t i = 0; i < nitems(rows); i++)
		check(&rows[i]);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(decides_as_the_table_says),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
