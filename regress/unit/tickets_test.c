/* Which tickets are good. */

#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "toyond/engine/api/tickets.h"

static char ticket[64];

static void
issue(unsigned seconds)
{
	strlcpy(ticket, tickets_issue(seconds), sizeof(ticket));
}

static void
one_is_good_once_and_in_time(void **state)
{
	issue(600);
	assert_false(tickets_spend(""));
	assert_false(tickets_spend("00000000000000000000000000000000"));
	assert_true(tickets_spend(ticket));
	assert_false(tickets_spend(ticket));

	issue(0);
	assert_false(tickets_spend(ticket));
}

static void
none_outlasts_a_revocation(void **state)
{
	issue(600);
	tickets_revoke_all();
	assert_false(tickets_spend(ticket));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_is_good_once_and_in_time),
		cmocka_unit_test(none_outlasts_a_revocation),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
