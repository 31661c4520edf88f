/* What a tab's WebSocket makes of bytes, and what it says. */

#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "toyond/front/frames.h"

#define BYTES(literal) literal, sizeof(literal) - 1
#define NO_MASK "\0\0\0\0"

enum {
	TEXT = 0x81,
	BINARY = 0x82,
	CLOSE = 0x88,
	PING = 0x89
};

static void
on_open(void *heard, uint32_t stream, const char *path, const char *arguments)
{
	buf_addf(heard, "open %u %s %s;", stream, path, arguments);
}

static void
on_close(void *heard, uint32_t stream)
{
	buf_addf(heard, "close %u;", stream);
}

static void
on_bytes(void *heard, uint32_t stream, const void *bytes, size_t len)
{
	buf_addf(heard, "bytes %u %.*s;", stream, (int)len,
	    (const char *)bytes);
}

static const struct frames_handler handler = { on_open, on_close, on_bytes };

/* The code of the goodbye that is all of out, or 0 if there is none. */
static unsigned
goodbye(const struct buf *out)
{
	const unsigned char *bytes = (const unsigned char *)buf_str(out);

	return out->len >= 4 && bytes[0] == CLOSE ? bytes[2] << 8 | bytes[3] :
						    0;
}

/* Whole, and then a byte at a time. */
static void
check(const char *in, size_t len, const char *wanted, unsigned code)
{
	const size_t steps[] = { len, 1 };

	for (size_t i = 0; i < nitems(steps); i++) {
		struct buf heard = { 0 }, out = { 0 };
		struct frames *f = frames_new(&handler, &heard, &out);

		for (size_t at = 0; at < len; at += steps[i])
			frames_feed(f, in + at, steps[i]);
		assert_string_equal(buf_str(&heard), wanted);
		assert_int_equal(goodbye(&out), code);
		assert_int_equal(frames_are_over(f), code != 0);
		frames_free(f);
		buf_free(&heard);
		buf_free(&out);
	}
}

static void
messages_are_obeyed_or_end_it(void **state)
{
	static const struct {
		size_t first;
		const char *payload;
		size_t len;
		const char *heard;
		unsigned code;
	} cases[] = {
		{ TEXT, BYTES("{\"open\":7,\"path\":\"/a\",\"offset\":3}"),
		    "open 7 /a {\"offset\":3};" },
		{ TEXT, BYTES("{\"close\":4294967295}"), "close 4294967295;" },
		{ BINARY, BYTES("\0\0\1\2ls"), "bytes 258 ls;" },
		{ BINARY, BYTES("\0\0\0\1"), "bytes 1 ;" },
		{ PING, BYTES("there?"), "" },
		{ CLOSE, BYTES("\x03\xe8"), "", 1000 },
		{ BINARY, BYTES("\0\0\1"), "", 1008 },
		{ TEXT, BYTES(""), "", 1008 },
		{ TEXT, BYTES("[1]"), "", 1008 },
		{ TEXT, BYTES("{\"open\":1}"), "", 1008 },
		{ TEXT, BYTES("{\"open\":-1,\"path\":\"/\"}"), "", 1008 },
		{ TEXT, BYTES("{\"close\":4294967296}"), "", 1008 },
		{ TEXT, BYTES("{\"close\":\"1\"}"), "", 1008 },
		{ TEXT, BYTES("{\"close\":1,\"close\":2}"), "", 1008 },
		{ TEXT, BYTES("{\"open\":1,\"path\":\"\\u0000\"}"), "", 1008 },
		{ TEXT, BYTES("\xff"), "", 1007 },
		{ 0x83, BYTES(""), "", 1002 },
	};

	for (size_t i = 0; i < nitems(cases); i++) {
		unsigned char head[6] = { (unsigned char)cases[i].first,
			(unsigned char)(0x80 | cases[i].len) };
		struct buf in = { 0 };

		buf_add(&in, head, sizeof(head));
		buf_add(&in, cases[i].payload, cases[i].len);
		check(in.data, in.len, cases[i].heard, cases[i].code);
		buf_free(&in);
	}
}

static void
frames_are_put_together_and_bounded(void **state)
{
	check(BYTES("\x02\x83" NO_MASK "\0\0\0"
		    "\x80\x82" NO_MASK "\5x"),
	    "bytes 5 x;", 0);
	check(BYTES("\x82\x85\1\1\1\1\1\1\1\0y"), "bytes 1 x;", 0);
	check(BYTES("\x82\x04\0\0\0\1"), "", 1002);
	check(BYTES("\x82\xff\0\0\0\0\0\x10\0\1" NO_MASK "x"), "", 1009);

	/* Nothing is obeyed after a fault. */
	check(BYTES("\x81\x80" NO_MASK "\x82\x84" NO_MASK "\0\0\0\1"), "",
	    1008);
}

static void
streams_are_numbered_and_closed(void **state)
{
	static const char wanted[] = "\x82\x06\0\0\1\0hi"
				     "\x81\x19{\"closed\":2,\"error\":null}"
				     "\x88\x03\x03\xe9!";
	struct buf out = { 0 };
	struct frames *f = frames_new(&handler, NULL, &out);

	frames_send(f, 256, BYTES("hi"));
	frames_send_closed(f, 2, NULL);
	frames_end(f, FRAMES_GOING_AWAY, "!");
	frames_send(f, 256, BYTES("too late"));
	assert_int_equal(out.len, sizeof(wanted) - 1);
	assert_memory_equal(out.data, wanted, out.len);
	frames_free(f);
	buf_free(&out);
}

static void
a_key_is_answered_as_rfc_6455_shows(void **state)
{
	char *accept = frames_accept("dGhlIHNhbXBsZSBub25jZQ==");

	assert_string_equal(accept, "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
	assert_null(frames_accept("c2hvcnQ="));
	assert_null(frames_accept("not base 64"));
	free(accept);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(messages_are_obeyed_or_end_it),
		cmocka_unit_test(frames_are_put_together_and_bounded),
		cmocka_unit_test(streams_are_numbered_and_closed),
		cmocka_unit_test(a_key_is_answered_as_rfc_6455_shows),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
