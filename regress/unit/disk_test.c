/* What a job sees of a path that a sandbox has named. */

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "lib/file.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"

static void
nothing_outside_the_folder_shows(void **state)
{
	static const struct {
		const char *path;
		mode_t type;
	} rows[] = { { "sub/own", S_IFREG }, { "out", S_IFLNK },
		{ "sub/none", 0 }, { "sub/own/below", 0 }, { "out/decoy", 0 },
		{ "../decoy", 0 }, { "sub/../../decoy", 0 }, { "..", 0 } };
	char *top = xasprintf("%s/disk.XXXXXX", getenv("TMPDIR"));

	assert_non_null(mkdtemp(top));
	assert_int_equal(chdir(top), 0);
	assert_int_equal(mkdir("tree", 0700), 0);
	assert_int_equal(mkdir("tree/sub", 0700), 0);
	assert_int_equal(file_replace("./tree/sub/own", "", 0, 0600), 0);
	assert_int_equal(file_replace("./decoy", "", 0, 0600), 0);
	assert_int_equal(symlink("..", "tree/out"), 0);

	for (size_t i = 0; i < nitems(rows); i++) {
		struct stat st = { 0 };

		if (disk_stat_under("tree", rows[i].path, &st) == -1)
			assert_int_equal(errno, ENOENT);
		assert_int_equal(st.st_mode & S_IFMT, rows[i].type);
	}
	assert_int_equal(file_remove_tree(top), 0);
	free(top);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(nothing_outside_the_folder_shows),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
