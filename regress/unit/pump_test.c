/* What passes between two TCP connections, however the reader behaves. */

#include <sys/socket.h>

#include <netinet/in.h>

#include <errno.h>
#include <sodium.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/buf.h"
#include "lib/fd.h"
#include "lib/loop.h"
#include "lib/port.h"
#include "lib/pump.h"

#define SIZE (16 * MB)
#define TURNS_MAX 1000000

struct line {
	struct pump *pump;
	int writer, reader;
	struct buf heard;
};

/* Returns one end, and sets the other.  Neither blocks. */
static int
connection(int *other)
{
	int listener = port_bind(AF_INET, 0);
	int sock = socket(AF_INET, SOCK_STREAM, 0);
	struct sockaddr_in at;
	socklen_t len = sizeof(at);

	assert_int_equal(listen(listener, 1), 0);
	assert_int_equal(getsockname(listener, (void *)&at, &len), 0);
	assert_int_equal(connect(sock, (void *)&at, len), 0);
	assert_int_equal(fd_nonblock(sock), 0);
	*other = fd_accept(listener);
	close(listener);
	return sock;
}

static void
finished(void *arg)
{
	pump_free(&((struct line *)arg)->pump);
}

static void
line_open(struct line *l)
{
	*l = (struct line){ 0 };
	l->pump = pump_new(connection(&l->writer), connection(&l->reader),
	    finished, l);
}

static void
line_close(struct line *l)
{
	pump_free(&l->pump);
	fd_close(&l->writer);
	fd_close(&l->reader);
	buf_free(&l->heard);
}

static ssize_t
turn(struct line *l, size_t len)
{
	ssize_t n;

	event_base_loop(loop_base(), EVLOOP_NONBLOCK | EVLOOP_ONCE);
	if ((n = read(l->reader, buf_reserve(&l->heard, len), len)) > 0)
		buf_commit(&l->heard, (size_t)n);
	return n;
}

/* Returns 0 at a proper end, or else errno. */
static int
hear_to_the_end(struct line *l)
{
	ssize_t n = 1;

	for (int i = 0; i < TURNS_MAX && (n > 0 || (n < 0 && errno == EAGAIN));
	     i++)
		n = turn(l, MB);
	return n == 0 ? 0 : errno;
}

static void
two_slow_readers_each_get_their_own_bytes(void **state)
{
	static char said[2][SIZE];
	size_t sent[2] = { 0 };
	struct line lines[2];

	randombytes_buf(said, sizeof(said));
	line_open(&lines[0]);
	line_open(&lines[1]);
	for (int i = 0; sent[0] < SIZE || sent[1] < SIZE; i = !i) {
		ssize_t n = write(lines[i].writer, said[i] + sent[i],
		    SIZE - sent[i]);

		sent[i] += n > 0 ? (size_t)n : 0;
		turn(&lines[i], 5000);
	}
	for (int i = 0; i < 2; i++) {
		shutdown(lines[i].writer, SHUT_WR);
		assert_int_equal(hear_to_the_end(&lines[i]), 0);
		assert_int_equal(lines[i].heard.len, SIZE);
		assert_memory_equal(lines[i].heard.data, said[i], SIZE);
		line_close(&lines[i]);
	}
}

static void
urgent_data_neither_stalls_nor_ends_a_stream(void **state)
{
	struct line l;

	line_open(&l);
	assert_int_equal(send(l.writer, "before!", 7, MSG_OOB), 7);
	assert_int_equal(send(l.writer, " after", 6, 0), 6);
	shutdown(l.writer, SHUT_WR);
	assert_int_equal(hear_to_the_end(&l), 0);
	assert_string_equal(buf_str(&l.heard), "before after");
	line_close(&l);
}

static void
a_reset_is_not_passed_on_as_an_end(void **state)
{
	struct line l;

	line_open(&l);
	assert_int_equal(write(l.writer, "part", 4), 4);
	pump_reset(&l.writer);
	assert_int_equal(hear_to_the_end(&l), ECONNRESET);
	line_close(&l);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(two_slow_readers_each_get_their_own_bytes),
		cmocka_unit_test(urgent_data_neither_stalls_nor_ends_a_stream),
		cmocka_unit_test(a_reset_is_not_passed_on_as_an_end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
