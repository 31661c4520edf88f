/*
 * Which of the descriptors that a worker may hand over the loop can wait for.
 */

#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "lib/fd.h"
#include "lib/loop.h"

static void
sockets_pipes_and_terminals_can_be_watched(void **state)
{
	int pair[2], ends[2];

	assert_int_equal(fd_socketpair(pair), 0);
	assert_int_equal(fd_pipe(ends), 0);
	assert_true(loop_can_watch(pair[0]));
	assert_true(loop_can_watch(ends[0]));
	assert_true(loop_can_watch(posix_openpt(O_RDWR | O_NOCTTY)));
	assert_int_equal(event_base_get_num_events(loop_base(),
			     EVENT_BASE_COUNT_ADDED),
	    0);
}

static void
files_and_folders_cannot(void **state)
{
	assert_false(loop_can_watch(-1));
	assert_false(loop_can_watch(fd_memory_file()));
	assert_false(loop_can_watch(open("/", O_RDONLY)));
	assert_false(loop_can_watch(open("/dev/null", O_RDONLY)));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sockets_pipes_and_terminals_can_be_watched),
		cmocka_unit_test(files_and_folders_cannot),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
