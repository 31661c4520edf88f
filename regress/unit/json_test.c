/* What Toyon adds to jansson. */

#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/json.h"
#include "lib/text.h"

static void
what_people_write_is_understood(void **state)
{
	static const char *const rows[][2] = {
		{ "\xef\xbb\xbf{}", "{}" },
		{ "[1, // one\n 2, /* two */ ]", "[1,2]" },
		{ "{\"a\": [1,],}", "{\"a\":[1]}" },
		{ "[\"http://x\", \"/* y */\"]", "[\"http://x\",\"/* y */\"]" },
		{ "[\"\\\",]\", \"\\\\\"] // \"", "[\"\\\",]\",\"\\\\\"]" },
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		char *error = NULL, *text;
		json_t *value = json_load_written(rows[i][0],
		    strlen(rows[i][0]), "f", &error);

		assert_non_null(value);
		text = json_dumps(value, JSON_COMPACT);
		assert_string_equal(text, rows[i][1]);
		free(text);
		json_decref(value);
	}
}

static void
expect_error(const char *text, size_t len, const char *start)
{
	char *error = NULL;

	assert_null(json_load_written(text, len, "f", &error));
	if (!text_starts(error, start))
		fail_msg("%s: %s", text, error);
	free(error);
}

static void
an_error_names_the_file_and_the_line(void **state)
{
	static const char *const rows[][2] = {
		{ "", "f:1: " },
		{ "/* a\n b */\n{ x }", "f:3: " },
		{ "{\"a\": 1,\n\"a\": 2}", "f:2: duplicate" },
		{ "{} /* never closed", "f:1: " },
		{ "[1,,]", "f:1: " },
		{ "[\"\\", "f:1: " },
	};

	for (size_t i = 0; i < nitems(rows); i++)
		expect_error(rows[i][0], strlen(rows[i][0]), rows[i][1]);
	expect_error("{\0}\0", 4, "f:1: not UTF-8");
}

static void
any_bytes_make_a_string(void **state)
{
	json_t *value = json_text("x\xff");

	assert_string_equal(json_string_value(value), "x\xef\xbf\xbd");
	assert_true(json_is_null(json_text(NULL)));
	json_decref(value);
}

static void
only_an_array_of_strings_makes_a_list(void **state)
{
	json_t *all = json_pack("[[ss][si]s]", "a", "b", "a", 1, "a");
	struct strv list = { 0 };

	assert_true(json_to_strv(json_array_get(all, 0), &list));
	assert_int_equal(list.n, 2);
	assert_false(json_to_strv(json_array_get(all, 1), &list));
	assert_false(json_to_strv(json_array_get(all, 2), &list));
	assert_false(json_to_strv(NULL, &list));
	strv_free(&list);
	json_decref(all);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_people_write_is_understood),
		cmocka_unit_test(an_error_names_the_file_and_the_line),
		cmocka_unit_test(any_bytes_make_a_string),
		cmocka_unit_test(only_an_array_of_strings_makes_a_list),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
