/* Where the worker says that a write would go. */

#include <sys/stat.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "lib/file.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/resolve.h"

/* clang-format off */
static const struct plan_row rows[] = {
	{ "tree/.claude/skills",	ACCESS_WRITE },
	{ "tree",			ACCESS_READ },
	{ "tree",			ACCESS_WRITE },
	{ "tree/.claude",		ACCESS_PROTECTED },
	{ "shown",			ACCESS_READ },
};

static const struct {
	const char *path, *target;
} seeds[] = {
	{ "shown/deep",		"" },
	{ "tree/out",		"../shown/deep" },
	{ "tree/dangling",	"../secret/new" },
	{ "tree/chain",		"dangling" },
	{ "tree/sub/config",	"../.claude" },
	{ "tree/loop",		"loop" },
	{ "tree/mine",		"/proc/self/cwd" },
};

static const struct {
	const char *path, *place;
	enum access access;
} cases[] = {
	{ "a.c",			"tree/a.c",		ACCESS_WRITE },
	{ "",				"tree",			ACCESS_WRITE },
	{ ".//new/./deep/",		"tree/new/deep",	ACCESS_WRITE },
	{ "../tree2/a",			"tree2/a",		ACCESS_HIDDEN },
	{ ".claude/x",			"tree/.claude/x",	ACCESS_PROTECTED },
	{ ".claude/skills/x",		"tree/.claude/skills/x", ACCESS_WRITE },
	{ ".claude/skills/../x",	"tree/.claude/x",	ACCESS_PROTECTED },
	{ "sub/config/x",		"tree/.claude/x",	ACCESS_PROTECTED },
	{ "out/x",			"shown/deep/x",		ACCESS_READ },
	{ "out/../x",			"shown/x",		ACCESS_READ },
	{ "absent/../out/x",		"shown/deep/x",		ACCESS_READ },
	{ "dangling",			"secret/new",		ACCESS_HIDDEN },
	{ "chain/x",			"secret/new/x",		ACCESS_HIDDEN },
	{ "loop/../a.c",		"tree/loop",		ACCESS_HIDDEN },
};
/* clang-format on */

static char *top;
static struct plan plan;

static char *
under_top(const char *path)
{
	return xasprintf("%s/%s", top, path);
}

static int
make_tree(void **state)
{
	struct msg m = msg_new(MSG_NONE, 0);
	char *name = xasprintf("%s/resolve.XXXXXX", getenv("TMPDIR"));

	if (mkdtemp(name) == NULL || (top = realpath(name, NULL)) == NULL)
		return -1;
	free(name);

	msg_put_str(&m, under_top("tree"));
	msg_put_list(&m, NULL);
	msg_put_u32(&m, nitems(rows));
	for (size_t i = 0; i < nitems(rows); i++) {
		msg_put_str(&m, under_top(rows[i].path));
		msg_put_u32(&m, rows[i].access);
	}
	msg_put_u32(&m, nitems(seeds));
	for (size_t i = 0; i < nitems(seeds); i++) {
		msg_put_str(&m, under_top(seeds[i].path));
		msg_put_str(&m, seeds[i].target);
	}

	if (!plan_get(&m, &plan))
		return -1;
	plan_sow(&plan);
	return 0;
}

static int
remove_tree(void **state)
{
	return file_remove_tree(top);
}

static void
follows_links_as_a_write_would(void **state)
{
	for (size_t i = 0; i < nitems(cases); i++) {
		enum access access;

		assert_string_equal(resolve(&plan, cases[i].path, &access),
		    under_top(cases[i].place));
		if (access != cases[i].access)
			fail_msg("%s has access %d", cases[i].path, access);
	}
}

static void
will_not_guess_where_proc_leads(void **state)
{
	enum access access;

	assert_int_equal(chdir(plan.folder), 0);
	free(resolve(&plan, "mine/a.c", &access));
	assert_int_equal(access, ACCESS_HIDDEN);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(follows_links_as_a_write_would),
		cmocka_unit_test(will_not_guess_where_proc_leads),
	};

	return cmocka_run_group_tests(tests, make_tree, remove_tree);
}
