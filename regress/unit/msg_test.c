/* Messages: their fields, and their way over a socket. */

#include <string.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/fd.h"
#include "lib/ipc/msg.h"

static void
fields_and_a_descriptor_arrive_as_sent(void **state)
{
	struct msg m = msg_new(MSG_DONE, 7);
	struct strv list = { 0 };
	int pair[2], ends[2];
	size_t len;
	char byte;

	assert_int_equal(fd_socketpair(pair) | fd_pipe(ends), 0);
	msg_put_u64(&m, UINT64_MAX);
	msg_put_bool(&m, true);
	msg_put_bytes(&m, "a\0b", 3);
	msg_put_str(&m, NULL);
	msg_put_list(&m, ARGV("x", ""));
	m.fd = ends[1];
	assert_true(msg_send(pair[0], &m));

	assert_true(msg_receive(pair[1], &m));
	assert_true(m.type == MSG_DONE && m.id == 7);
	assert_true(msg_get_u64(&m) == UINT64_MAX);
	assert_true(msg_get_bool(&m));
	assert_memory_equal(msg_get_bytes(&m, &len), "a\0b", 4);
	assert_string_equal(msg_get_str(&m), "");
	assert_false(msg_end(&m));
	msg_get_strv(&m, &list);
	assert_true(msg_end(&m) && len == 3 && list.n == 2);

	/* The message held the last copy of that end. */
	assert_int_equal(write(m.fd, "!", 1), 1);
	msg_free(&m);
	assert_int_equal(read(ends[0], &byte, 1), 1);
	assert_int_equal(read(ends[0], &byte, 1), 0);
	strv_free(&list);
}

static void
expect_bad(struct msg *m)
{
	assert_false(msg_end(m));
	msg_free(m);
}

static void
a_wrong_field_spoils_the_message(void **state)
{
	struct msg m = msg_new(MSG_DONE, 0);
	struct strv list = { 0 };

	assert_int_equal(msg_get_u32(&m), 0);
	expect_bad(&m);

	msg_put_u32(&m, 2);
	assert_false(msg_get_bool(&m));
	expect_bad(&m);

	msg_put_u32(&m, 100);
	assert_string_equal(msg_get_str(&m), "");
	expect_bad(&m);

	msg_put_bytes(&m, "a\0b", 3);
	assert_string_equal(msg_get_str(&m), "");
	expect_bad(&m);

	msg_put_str(&m, "../x");
	assert_string_equal(msg_get_id(&m), "");
	expect_bad(&m);

	msg_put_u32(&m, UINT32_MAX);
	msg_get_strv(&m, &list);
	assert_in_range(list.n, 0, 1);
	expect_bad(&m);
	strv_free(&list);
}

static enum msg_io
read_after(struct msg_head head)
{
	struct msg m = msg_new(MSG_NONE, 0);
	enum msg_io result;
	int pair[2];

	assert_int_equal(fd_socketpair(pair), 0);
	assert_int_equal(write(pair[0], &head, sizeof(head)), sizeof(head));
	close(pair[0]);
	result = msg_read(pair[1], &m);
	close(pair[1]);
	msg_free(&m);
	return result;
}

static void
a_head_that_lies_is_not_believed(void **state)
{
	static const struct {
		struct msg_head head;
		enum msg_io result;
	} rows[] = {
		{ { MSG_DONE }, MSG_IO_DONE },
		{ { MSG_DONE, .has_fd = 1 }, MSG_IO_BROKEN },
		{ { MSG_DONE, .len = MSG_MAX + 1 }, MSG_IO_BROKEN },
		{ { MSG_DONE, .len = 1 }, MSG_IO_CLOSED },
	};

	for (size_t i = 0; i < nitems(rows); i++)
		assert_int_equal(read_after(rows[i].head), rows[i].result);
}

static void
a_long_message_moves_in_pieces(void **state)
{
	struct msg out = msg_new(MSG_DONE, 1), in = msg_new(MSG_NONE, 0);
	int pair[2], rounds = 0;

	assert_int_equal(fd_socketpair(pair), 0);
	assert_int_equal(fd_nonblock(pair[0]) | fd_nonblock(pair[1]), 0);
	for (uint32_t i = 0; i < MSG_MAX / sizeof(i); i++)
		msg_put_u32(&out, i);

	for (; msg_write(pair[0], &out) == MSG_IO_AGAIN; rounds++)
		assert_int_equal(msg_read(pair[1], &in), MSG_IO_AGAIN);
	assert_int_equal(msg_read(pair[1], &in), MSG_IO_DONE);
	assert_true(rounds > 0 && in.body.len == MSG_MAX);
	assert_int_equal(memcmp(in.body.data, out.body.data, MSG_MAX), 0);

	msg_put_bool(&out, true);
	assert_false(msg_send(pair[0], &out));
	msg_free(&in);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(fields_and_a_descriptor_arrive_as_sent),
		cmocka_unit_test(a_wrong_field_spoils_the_message),
		cmocka_unit_test(a_head_that_lies_is_not_believed),
		cmocka_unit_test(a_long_message_moves_in_pieces),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
