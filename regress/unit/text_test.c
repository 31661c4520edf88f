/* Text that came from someone else. */

#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/cdefs.h"
#include "lib/text.h"

#define BAD "\xef\xbf\xbd"

static void
expect(char *made, const char *wanted)
{
	assert_string_equal(made, wanted);
	free(made);
}

static void
repair_leaves_only_utf8(void **state)
{
	static const char *const rows[][2] = {
		{ "", "" }, { "é€😀\033", "é€😀\033" }, { "x\xffy", "x" BAD "y" },
		{ "\x80", BAD }, { "\xe2\x82", BAD BAD }, /* cut short */
		{ "\xc0\xaf", BAD BAD },		  /* too long a form */
		{ "\xed\xa0\x80", BAD BAD BAD },	  /* a surrogate */
		{ "\xf4\x90\x80\x80", BAD BAD BAD BAD },  /* past the last */
	};

	for (size_t i = 0; i < nitems(rows); i++)
		expect(text_repair(rows[i][0], strlen(rows[i][0])), rows[i][1]);
	expect(text_repair("x\0y", 3), "x" BAD "y");
}

static void
visible_text_cannot_steer_a_terminal(void **state)
{
	static const char *const rows[][3] = {
		{ "\033[2J", "^[[2J", "^[[2J" },
		{ "x\n\ty\r", "x^J^Iy^M", "x\n\ty^M" },
		{ "\x7f", "^?", "^?" },
		{ "\xc2\x9b", "<U+009B>", "<U+009B>" },
		{ "\xe2\x80\xac", "<U+202C>", "<U+202C>" },
		{ "é", "é", "é" },
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		size_t len = strlen(rows[i][0]);

		expect(text_visible(rows[i][0], len, false), rows[i][1]);
		expect(text_visible(rows[i][0], len, true), rows[i][2]);
	}
}

static void
exposed_text_hides_nothing(void **state)
{
	expect(text_exposed("é\t😀\n\r"), "é\t😀\n^M");
	expect(text_exposed("\u00a0\u200b\ufeff\U000e0041"),
	    "<U+00A0><U+200B><U+FEFF><U+E0041>");
}

static void
starts_and_ends(void **state)
{
	assert_true(text_starts("abc", "ab") && text_ends("abc", "bc"));
	assert_true(text_starts("", "") && text_ends("", ""));
	assert_false(text_starts("ab", "abc") || text_ends("bc", "abc"));
}

static void
an_id_is_no_path_and_no_option(void **state)
{
	static const char *const wrong[] = { "", "-x", ".", "..", "a/b", "a b",
		"a\n", "é" };
	char longest[66] = { 0 };

	assert_true(text_is_id("Az09-_"));
	for (size_t i = 0; i < nitems(wrong); i++)
		assert_false(text_is_id(wrong[i]));

	assert_true(text_is_id(memset(longest, 'a', 64)));
	assert_false(text_is_id(memset(longest, 'a', 65)));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(repair_leaves_only_utf8),
		cmocka_unit_test(visible_text_cannot_steer_a_terminal),
		cmocka_unit_test(exposed_text_hides_nothing),
		cmocka_unit_test(starts_and_ends),
		cmocka_unit_test(an_id_is_no_path_and_no_option),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
