/* Lists of strings. */

#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/strv.h"

static void
expect(const struct strv *list, const char *wanted)
{
	char *joined = strv_join(list, "|");

	assert_string_equal(joined, wanted);
	assert_null(strv_list(list)[list->n]);
	free(joined);
}

static void
a_list_ends_in_null_as_it_grows_and_shrinks(void **state)
{
	struct strv list = { 0 };

	expect(&list, "");
	for (int i = 0; i < 300; i++) {
		strv_addf(&list, "%d", i);
		if (i % 3 == 0) {
			strv_add(&list, "passing");
			assert_true(strv_remove(&list, "passing"));
		}
		assert_null(list.v[list.n]);
	}
	assert_int_equal(list.n, 300);
	assert_string_equal(list.v[299], "299");
	assert_false(strv_remove(&list, "passing"));

	strv_free(&list);
	expect(&list, "");
}

static void
splitting_drops_empty_pieces(void **state)
{
	struct strv list = { 0 };

	strv_split(&list, "::a: b::c:", ": ");
	strv_split(&list, "", ":");
	strv_add_once(&list, "b");
	strv_add_once(&list, "d");
	expect(&list, "a|b|c|d");
	strv_free(&list);
}

static void
a_variable_is_found_by_its_whole_name(void **state)
{
	struct strv env = { 0 };

	strv_extend(&env, ARGV("PATHS=1", "PATH=2"));
	strv_setenv(&env, "PATH", "a=b");
	strv_setenv(&env, "PAT", "");
	expect(&env, "PATHS=1|PATH=a=b|PAT=");
	assert_string_equal(strv_getenv(&env, "PATH"), "a=b");
	assert_null(strv_getenv(&env, "PA"));
	strv_free(&env);
}

static void
equal_lists_have_the_same_order(void **state)
{
	struct strv a = { 0 }, b = { 0 };

	strv_extend(&a, ARGV("x", "y"));
	strv_extend(&b, ARGV("y", "x"));
	assert_false(strv_equal(&a, &b));
	strv_remove(&b, "y");
	assert_false(strv_equal(&a, &b));
	strv_add(&b, "y");
	assert_true(strv_equal(&a, &b));
	strv_free(&a);
	strv_free(&b);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_list_ends_in_null_as_it_grows_and_shrinks),
		cmocka_unit_test(splitting_drops_empty_pieces),
		cmocka_unit_test(a_variable_is_found_by_its_whole_name),
		cmocka_unit_test(equal_lists_have_the_same_order),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
