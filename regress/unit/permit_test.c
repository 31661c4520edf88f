/* What each mode allows an agent, asks the user, and refuses. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "lib/cdefs.h"
#include "toyond/chat/permit.h"

static const struct permit_target inside = { "/w/a", true, ACCESS_WRITE },
				  notes = { "/state/a", true, ACCESS_WRITE,
					  true },
				  hidden = { "/secret", true, ACCESS_HIDDEN },
				  shown = { "/usr/a", true, ACCESS_READ },
				  settings = { "/w/.mcp.json", true,
					  ACCESS_PROTECTED },
				  scratch = { "/home/a", true, ACCESS_SCRATCH },
				  unresolved = { "/w/loop", false,
					  ACCESS_WRITE };

/* The outcome in auto, ask and plan: allow, refuse, or a card. */
static const struct row {
	const char *outcomes;
	enum permit_act act;
	bool unbounded;
	const struct permit_target *targets[2];
	const char *refused, *because; /* in the first mode that refuses */
	const char *command;
} rows[] = {
	{ "aaa", ACT_READ, false, { &hidden } },
	{ "aca", ACT_OTHER },
	{ "aca", ACT_COMMAND, .command = "ls" },
	{ "ccc", ACT_PLAN },
	{ "rrr", ACT_COMMAND, false, { NULL }, "git push", "pushes",
	    "git push" },
	{ "rrr", ACT_COMMAND, true, { NULL }, "title", "too long" },

	{ "acr", ACT_WRITE, false, { &inside }, "/w/a", "plan mode" },
	{ "acr", ACT_WRITE, false, { &notes, &inside }, "/w/a", "plan mode" },
	{ "aca", ACT_WRITE, false, { &notes } },
	{ "rrr", ACT_WRITE, false, { &hidden }, "/secret", "outside" },
	{ "rrr", ACT_WRITE, false, { &shown }, "/usr/a", "read-only" },
	{ "rrr", ACT_WRITE, false, { &settings }, "/w/.mcp.json",
	    "configures" },
	{ "rrr", ACT_WRITE, false, { &scratch }, "/home/a", "thrown away" },
	{ "rrr", ACT_WRITE, false, { &unresolved }, "/w/loop", "not tell" },
	{ "rrr", ACT_WRITE, false, { &inside, &hidden }, "/secret", "outside" },
	{ "rrr", ACT_WRITE, false, { &hidden, &inside }, "/secret", "outside" },
	{ "rrr", ACT_WRITE, false, { NULL }, "title", "which file" },
	{ "rrr", ACT_WRITE, true, { &inside }, "title", "too many" },
};

static void
check(const struct row *row, enum mode mode)
{
	static const char letters[] = {
		[PERMIT_ALLOW] = 'a', [PERMIT_ASK] = 'c', [PERMIT_REFUSE] = 'r'
	};
	struct permit_target targets[2];
	struct permit_request request = { row->act, "title", row->command,
		targets, 0, row->unbounded };
	struct permit_verdict verdict;

	for (size_t i = 0; i < nitems(targets) && row->targets[i] != NULL; i++)
		targets[request.count++] = *row->targets[i];
	verdict = permit(mode, &request);

	assert_int_equal(letters[verdict.outcome], row->outcomes[mode]);
	if (strcspn(row->outcomes, "r") != mode)
		return;
	assert_string_equal(verdict.what,
	    row->act == ACT_WRITE ? "write" : "command");
	assert_string_equal(verdict.target, row->refused);
	assert_non_null(strstr(verdict.reason, row->because));
}

static void
decides_as_the_table_says(void **state)
{
	for (size_t i = 0; i < nitems(rows); i++)
		for (enum mode mode = 0; mode < MODE_COUNT; mode++)
			check(&rows[i], mode);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(decides_as_the_table_says),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
