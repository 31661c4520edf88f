/* Channels: what they accept, and how they end. */

#include <string.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/fd.h"
#include "lib/ipc/chan.h"
#include "lib/loop.h"

static struct chan *chan;
static int peer = -1, handled, closings;

static bool
count(void *arg, struct msg *m)
{
	handled++;
	return msg_end(m);
}

static bool
leave(void *arg, struct msg *m)
{
	chan_free(&chan);
	return true;
}

static void
closed(void *arg)
{
	closings++;
	chan_free(&chan);
}

static void
open_channel(void)
{
	static const struct msg_rule rules[] = {
		{ MSG_READY, MSG_NO_FD, count },
		{ MSG_PEER, MSG_NEEDS_FD, count },
		{ MSG_ABANDON, MSG_NO_FD, leave },
		{ MSG_NONE },
	};
	int pair[2];

	chan_free(&chan);
	fd_close(&peer);
	assert_int_equal(fd_socketpair(pair), 0);
	chan = chan_new(pair[0], "the peer", rules, closed, NULL);
	peer = pair[1];
	handled = closings = 0;
}

static void
peer_says(enum msg_type type, bool with_fd, bool with_field)
{
	struct msg m = msg_new(type, 0);

	if (with_fd)
		m.fd = fd_memory_file();
	if (with_field)
		msg_put_u32(&m, 0);
	assert_true(msg_send(peer, &m));
}

static void
run_loop(void)
{
	event_base_loop(loop_base(), EVLOOP_NONBLOCK);
}

static void
only_what_the_table_lists_is_accepted(void **state)
{
	static const struct {
		enum msg_type type;
		bool fd, field;
		int handled, closings;
	} rows[] = {
		{ MSG_READY, false, false, 2, 0 },
		{ MSG_PEER, true, false, 2, 0 },
		{ MSG_READY, true, false, 0, 1 },
		{ MSG_PEER, false, false, 0, 1 },
		{ MSG_TOKEN_HASH, false, false, 0, 1 },
		{ MSG_NONE, false, false, 0, 1 },
		{ MSG_READY, false, true, 1, 1 },
		{ MSG_ABANDON, false, false, 0, 0 }, /* frees the channel */
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		open_channel();
		peer_says(rows[i].type, rows[i].fd, rows[i].field);
		peer_says(MSG_READY, false, false);
		run_loop();
		assert_int_equal(handled, rows[i].handled);
		assert_int_equal(closings, rows[i].closings);
	}
}

static void
last_words_are_heard_after_a_send_has_failed(void **state)
{
	open_channel();
	peer_says(MSG_READY, false, false);
	fd_close(&peer);
	chan_send_empty(chan, MSG_DONE, 0);
	assert_int_equal(closings, 0);

	run_loop();
	assert_int_equal(handled, 1);
	assert_int_equal(closings, 1);
}

static void
send_megabytes(uint32_t number)
{
	for (uint32_t id = 0; id < number; id++) {
		struct msg m = msg_new(MSG_DONE, id);

		memset(buf_reserve(&m.body, MB), 0, MB);
		buf_commit(&m.body, MB);
		chan_send(chan, &m);
	}
}

static void
a_slow_peer_gets_all_in_order(void **state)
{
	open_channel();
	assert_int_equal(fd_nonblock(peer), 0);
	send_megabytes(4);
	assert_true(chan_queued(chan) > 0);

	for (uint32_t id = 0; id < 4; id++) {
		struct msg m = msg_new(MSG_NONE, 0);

		while (msg_read(peer, &m) == MSG_IO_AGAIN)
			run_loop();
		assert_true(m.id == id && m.body.len == MB);
		msg_free(&m);
	}
	assert_int_equal(chan_queued(chan), 0);
}

static void
a_peer_that_never_reads_is_cut_off(void **state)
{
	open_channel();
	send_megabytes(CHAN_QUEUE_MAX / MB + 1);
	assert_int_equal(chan_queued(chan), 0);
	assert_int_equal(closings, 0);
	run_loop();
	assert_int_equal(closings, 1);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_what_the_table_lists_is_accepted),
		cmocka_unit_test(last_words_are_heard_after_a_send_has_failed),
		cmocka_unit_test(a_slow_peer_gets_all_in_order),
		cmocka_unit_test(a_peer_that_never_reads_is_cut_off),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
