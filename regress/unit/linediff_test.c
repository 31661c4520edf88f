/* The diff that a card shows. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "lib/buf.h"
#include "toyond/chat/linediff.h"

static void
shows_every_line_that_changes(void **state)
{
	static const char *const rows[][3] = {
		{ "", "a\nb", "+a\n+b\n" },
		{ "a\n", "", "-a\n" },
		{ "a\nb\nc\n", "a\nB\nc\n", " a\n-b\n+B\n c\n" },
		{ "a\nb\nc\n", "b\nc\nd\n", "-a\n b\n c\n+d\n" },
		{ "x\n1\n2\n3\n4\n5\n6\n7\n8\ny\n",
		    "1\n2\n3\n4\n5\n6\n7\n8\nz\n",
		    "-x\n 1\n 2\n 3\n@@ 2 unchanged @@\n 6\n 7\n 8\n-y\n+z\n" },
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		struct buf diff = { 0 };

		linediff_add(&diff, rows[i][0], rows[i][1]);
		assert_string_equal(buf_str(&diff), rows[i][2]);
		buf_free(&diff);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(shows_every_line_that_changes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
