/* How a job runs a program outside. */

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/strv.h"
#include "toyon-sandboxd/jobs/command.h"

#define SH(script) ARGV("sh", "-c", script)

static struct buf bulk;
static struct strv lines;

static int
make_bulk(void **state)
{
	for (unsigned i = 0; bulk.len < 2 * MB; i++)
		buf_add(&bulk, &i, sizeof(i));
	return 0;
}

static void
input_and_both_outputs_move_at_once(void **state)
{
	struct command c = { SH("tee /dev/stderr; echo last >&2; exit 3"),
		.input = &bulk };

	assert_int_equal(command_run(&c), 3);
	assert_int_equal(c.out.len, bulk.len);
	assert_memory_equal(c.out.data, bulk.data, bulk.len);
	assert_in_range(c.err.len, 4, 8 * KB);
	assert_string_equal(c.err.data + c.err.len - 4, "last");
	command_free(&c);
}

static void
descriptors_stand_in_for_buffers(void **state)
{
	struct command c = { ARGV("cat"), .input_fd = fd_memory_file(),
		.output_fd = fd_memory_file() };

	assert_int_equal(file_write_fd(c.input_fd, bulk.data, bulk.len), 0);
	lseek(c.input_fd, 0, SEEK_SET);
	assert_int_equal(command_run(&c), 0);
	assert_int_equal(lseek(c.output_fd, 0, SEEK_END), bulk.len);
	assert_int_equal(c.out.len, 0);
}

static void
unread_input_is_no_failure(void **state)
{
	struct command c = { SH("exec <&-; echo $A; pwd"), ARGV("A=b"),
		.input = &bulk };

	assert_int_equal(command_run(&c), 0);
	assert_string_equal(buf_str(&c.out), "b\n/\n");
	command_free(&c);
}

static void
a_child_left_behind_holds_nothing_up(void **state)
{
	struct command c = { SH("sleep 600 & printf $!") };

	assert_int_equal(command_run(&c), 0);
	assert_int_equal(kill((pid_t)strtonum(buf_str(&c.out), 2, INT32_MAX,
				  NULL),
			     0),
	    0);
	command_free(&c);
}

static void
note_line(const char *line)
{
	strv_add(&lines, line);
}

static void
each_line_is_seen_whole(void **state)
{
	struct command c = { SH("printf o; echo two >&2; printf 'ne\\nlast'"),
		.on_line = note_line };

	assert_int_equal(command_run(&c), 0);
	assert_int_equal(lines.n, 3);
	assert_true(strv_has(&lines, "one") && strv_has(&lines, "two") &&
	    strv_has(&lines, "last"));
	command_free(&c);
}

static void
a_missing_program_exits_127(void **state)
{
	struct command c = { ARGV("no-such-program") };

	assert_int_equal(command_run(&c), 127);
	assert_non_null(strstr(buf_str(&c.err), "no-such-program"));
	command_free(&c);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(input_and_both_outputs_move_at_once),
		cmocka_unit_test(descriptors_stand_in_for_buffers),
		cmocka_unit_test(unread_input_is_no_failure),
		cmocka_unit_test(a_child_left_behind_holds_nothing_up),
		cmocka_unit_test(each_line_is_seen_whole),
		cmocka_unit_test(a_missing_program_exits_127),
	};

	return cmocka_run_group_tests(tests, make_bulk, NULL);
}
