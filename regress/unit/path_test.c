/* Path names, as text. */

#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/cdefs.h"
#include "lib/path.h"

static void
within_means_whole_parts(void **state)
{
	assert_true(path_within("/a/b", "/a/b"));
	assert_true(path_within("/a/b/c", "/a/b"));
	assert_true(path_within("/a", "/"));
	assert_true(path_within("/", "/"));
	assert_false(path_within("/a/bc", "/a/b"));
	assert_false(path_within("/a", "/a/b"));
	assert_false(path_within("a", "/"));
}

static void
a_clean_path_has_one_spelling(void **state)
{
	static const char *const clean[] = { "/", "/a", "/a/.b", "/a/..b/c..",
		"/..." };
	static const char *const unclean[] = { "", "a", "./a", "//", "/a/",
		"/a//b", "/.", "/..", "/a/./b", "/a/../b", "/a/.." };

	for (size_t i = 0; i < nitems(clean); i++)
		assert_true(path_is_clean(clean[i]));
	for (size_t i = 0; i < nitems(unclean); i++)
		assert_false(path_is_clean(unclean[i]));
}

static void
a_path_splits_into_parent_and_name(void **state)
{
	static const char *const rows[][3] = {
		{ "/a/b", "/a", "b" },
		{ "/a", "/", "a" },
		{ "a/b", "a", "b" },
		{ "a", ".", "a" },
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		char *parent = path_parent(rows[i][0]);

		assert_string_equal(parent, rows[i][1]);
		assert_string_equal(path_name(rows[i][0]), rows[i][2]);
		free(parent);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(within_means_whole_parts),
		cmocka_unit_test(a_clean_path_has_one_spelling),
		cmocka_unit_test(a_path_splits_into_parent_and_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
