/* JSON as agents write it. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "toyond/chat/decode.h"

#define BAD "\xef\xbf\xbd"
#define GRIN "\xf0\x9f\x98\x80"

static void
repairs_what_a_strict_parser_rejects(void **state)
{
	static const char *const rows[][2] = {
		{ "[\"plain\"]", "plain" },
		{ "[\"x\\ud83d\"]", "x" BAD },
		{ "[\"\\ude00x\"]", BAD "x" },
		{ "[\"\\ud83d\\ud83d\\ude00\"]", BAD GRIN },
		{ "[\"\\uD83D\\uDE00\\uDE00\"]", GRIN BAD },
		{ "[\"x\\u0000y\"]", "x" BAD "y" },
		{ "[\"\\\\u0000 \\\\ud83d \\u0000\"]", "\\u0000 \\ud83d " BAD },
		{ "[\"x\xffy\xf0\x9f\"]", "x" BAD "y" BAD BAD },
		{ "[\"big\", 123456789012345678901234567890]", "big" },
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		json_t *value = decode_line(rows[i][0], strlen(rows[i][0]));

		assert_non_null(value);
		assert_string_equal(json_string_value(json_array_get(value, 0)),
		    rows[i][1]);
		json_decref(value);
	}
}

static void
rejects_what_is_not_json(void **state)
{
	static const char *const rows[] = { "", "hello", "[\"\\", "[\"\\u",
		"[\"\\ud83d\\u", "[\"\\u00zz\"]", "{} {}" };

	for (size_t i = 0; i < nitems(rows); i++)
		assert_null(decode_line(rows[i], strlen(rows[i])));
}

static void
cuts_between_characters_and_says_so(void **state)
{
	json_t *whole = decode_excerpt("a" GRIN, 5);
	json_t *cut = decode_excerpt("a" GRIN, 4);

	assert_string_equal(json_string_value(whole), "a" GRIN);
	assert_string_equal(json_string_value(cut), "a\n[4 more bytes]");
	json_decref(whole);
	json_decref(cut);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(repairs_what_a_strict_parser_rejects),
		cmocka_unit_test(rejects_what_is_not_json),
		cmocka_unit_test(cuts_between_characters_and_says_so),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
