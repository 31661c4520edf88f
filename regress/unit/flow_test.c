/* What the relay writes for what it reads. */

#include <string.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "toyond/front/flow.h"

#define CHUNKED "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"

/* Passes on every message of the text, and returns the state at its end. */
static enum flow_state
relay(llhttp_type_t type, const char *text, const char *wanted)
{
	struct buf written = { 0 };
	enum flow_state last;
	int in[2], out[2];
	struct flow f;

	assert_int_equal(fd_socketpair(in) | fd_socketpair(out), 0);
	assert_int_equal(file_write_fd(in[1], text, strlen(text)), 0);
	close(in[1]);

	flow_init(&f, type);
	while (flow_has_room(&f))
		flow_read(&f, in[0]);
	while (flow_pump(&f, out[1]) && f.state != FLOW_IDLE &&
	    f.state != FLOW_BROKEN)
		if (f.state == FLOW_AT_HEAD)
			flow_forward(&f, false, f.head.status == 304);
		else
			flow_next(&f);
	last = f.state;
	flow_free(&f);

	close(out[1]);
	assert_int_equal(file_read_fd(out[0], &written, MB), 0);
	assert_string_equal(buf_str(&written), wanted);
	buf_free(&written);
	close(in[0]);
	close(out[0]);
	return last;
}

static void
requests_are_written_afresh(void **state)
{
	static const char *const rows[][2] = {
		{ "GET /a%20b?c HTTP/1.1\r\nA:b \r\nB:\r\nConnection: upgrade"
		  "\r\nUpgrade: h2c\r\n\r\nGET /2 HTTP/1.0\r\n\r\n",
		    "GET /a%20b?c HTTP/1.1\r\nA: b\r\nB: \r\n\r\n"
		    "GET /2 HTTP/1.0\r\n\r\n" },
		{ "PUT / HTTP/1.1\r\ncontent-length: 002\r\n\r\nhi"
		  "GET / HTTP/1.1\r\n\r\n",
		    "PUT / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi"
		    "GET / HTTP/1.1\r\n\r\n" },
		{ CHUNKED "02;a=b\r\nhi\r\n0\r\nHost: example.test\r\n\r\n",
		    CHUNKED "2\r\nhi\r\n0\r\n\r\n" },
	};

	for (size_t i = 0; i < nitems(rows); i++)
		assert_int_equal(relay(HTTP_REQUEST, rows[i][0], rows[i][1]),
		    FLOW_IDLE);
}

static void
responses_keep_their_framing(void **state)
{
	static const char *const rows[] = {
		"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi",
		"HTTP/1.1 200 OK\r\n\r\nuntil the end",
		("HTTP/1.1 304 Not Modified\r\nContent-Length: 9\r\n\r\n"
		 "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"),
	};

	for (size_t i = 0; i < nitems(rows); i++)
		assert_int_equal(relay(HTTP_RESPONSE, rows[i], rows[i]),
		    FLOW_IDLE);
}

static void
a_malformed_body_is_never_completed(void **state)
{
	static const char *const rows[][2] = {
		{ CHUNKED "x\r\n", "" },
		{ CHUNKED "2\nhi\r\n0\r\n\r\n", "" },
		{ CHUNKED "2\r\nhiXX0\r\n\r\n", "" },
		{ CHUNKED "10000000000000002\r\nhi\r\n0\r\n\r\n", "" },
		{ CHUNKED "2\r\nhi\r\n", CHUNKED "2\r\nhi\r\n" },
	};

	for (size_t i = 0; i < nitems(rows); i++)
		assert_int_equal(relay(HTTP_REQUEST, rows[i][0], rows[i][1]),
		    FLOW_BROKEN);
}

static bool
is_plain(const char *text)
{
	struct flow f;
	int ends[2];
	bool plain;

	assert_int_equal(fd_socketpair(ends), 0);
	assert_int_equal(file_write_fd(ends[1], text, strlen(text)), 0);
	flow_init(&f, HTTP_RESPONSE);
	flow_read(&f, ends[0]);
	flow_pump(&f, -1);
	plain = f.state == FLOW_AT_HEAD && head_is_plain(&f.head);
	flow_free(&f);
	close(ends[0]);
	close(ends[1]);
	return plain;
}

static void
an_answer_that_could_not_be_written_again_is_refused(void **state)
{
	assert_true(is_plain("HTTP/1.1 200 OK\r\n"
			     "Content-Length: 9223372036854775807\r\n\r\n"));
	assert_false(is_plain("HTTP/1.1 200 OK\r\n"
			      "Content-Length: 18446744073709551615\r\n\r\n"));
	assert_false(is_plain("HTTP/1.1 099 OK\r\n\r\n"));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(requests_are_written_afresh),
		cmocka_unit_test(responses_keep_their_framing),
		cmocka_unit_test(
		    an_answer_that_could_not_be_written_again_is_refused),
		cmocka_unit_test(a_malformed_body_is_never_completed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
