/* What passes between the front and the engine, which the test plays. */

#include <poll.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/loop.h"
#include "lib/text.h"
#include "toyond/front/bearer.h"
#include "toyond/front/config.h"
#include "toyond/front/engine.h"
#include "toyond/front/site.h"

#define REQUEST(path, token)                                  \
	"GET /api/v1" path " HTTP/1.1\r\nHost: localhost\r\n" \
	"Connection: close\r\nAuthorization: Bearer " token "\r\n\r\n"

static int engine;

static int
start(void **state)
{
	static struct gate_config config;
	unsigned char hash[crypto_generichash_BYTES];
	int pair[2];

	assert_int_equal(sodium_init() | fd_socketpair(pair), 0);
	crypto_generichash(hash, sizeof(hash), (const unsigned char *)"right",
	    5, NULL, 0);
	config_init(&config);
	assert_true(bearer_set_hash(hash, sizeof(hash)));
	site_init();
	engine_meet(pair[0]);
	engine = pair[1];
	return 0;
}

static bool
is_readable(int sock)
{
	return poll(&(struct pollfd){ sock, POLLIN }, 1, 0) == 1;
}

static void
run_until_readable(int sock)
{
	while (!is_readable(sock))
		event_base_loop(loop_base(), EVLOOP_ONCE);
}

static int
client_asks(const char *text)
{
	int sock = site_connect(NULL);

	assert_int_equal(file_write_fd(sock, text, strlen(text)), 0);
	return sock;
}

static void
client_hears(int sock, const char *beginning, const char *end)
{
	struct buf text = { 0 };

	do
		run_until_readable(sock);
	while (file_read_fd(sock, &text, MB) == -1);
	if (!text_starts(text.data, beginning) || !text_ends(text.data, end))
		fail_msg("%s", text.data);
	buf_free(&text);
	close(sock);
}

static uint32_t
engine_hears(enum msg_type type)
{
	struct msg m;
	uint32_t id;

	run_until_readable(engine);
	assert_true(msg_receive(engine, &m));
	assert_int_equal(m.type, type);
	id = m.id;
	msg_free(&m);
	return id;
}

static void
engine_replies(uint32_t id, uint64_t offset, uint64_t length)
{
	struct msg m = msg_new(MSG_REPLY, id);

	m.fd = fd_memory_file();
	assert_int_equal(file_write_fd(m.fd, "0123456789", 10), 0);
	msg_put_u32(&m, 200);
	msg_put_str(&m, REPLY_TEXT);
	msg_put_bytes(&m, "", 0);
	msg_put_u64(&m, offset);
	msg_put_u64(&m, length);
	assert_true(msg_send(engine, &m));
}

static void
a_wrong_token_never_reaches_the_engine(void **state)
{
	client_hears(client_asks(REQUEST("/a", "wrong")), "HTTP/1.1 401", "}");
	assert_false(is_readable(engine));
}

static void
each_client_gets_its_own_part_of_a_file(void **state)
{
	int first = client_asks(REQUEST("/a", "right"));
	uint32_t first_id = engine_hears(MSG_REQUEST);
	int second = client_asks(REQUEST("/b", "right"));

	engine_replies(engine_hears(MSG_REQUEST), 2, 3);
	client_hears(second, "HTTP/1.1 200", "\r\n\r\n234");
	engine_replies(first_id, 10, 0);
	client_hears(first, "HTTP/1.1 200", "\r\n\r\n");
}

static void
a_request_is_abandoned_when_its_client_leaves(void **state)
{
	int sock = client_asks(REQUEST("/a", "right"));
	uint32_t id = engine_hears(MSG_REQUEST);

	close(sock);
	assert_int_equal(engine_hears(MSG_ABANDON), id);

	/* A reply may have been on its way, and must go to nobody else. */
	sock = client_asks(REQUEST("/b", "right"));
	engine_replies(id, 0, 1);
	engine_replies(engine_hears(MSG_REQUEST), 9, 1);
	client_hears(sock, "HTTP/1.1 200", "\r\n\r\n9");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_wrong_token_never_reaches_the_engine),
		cmocka_unit_test(each_client_gets_its_own_part_of_a_file),
		cmocka_unit_test(a_request_is_abandoned_when_its_client_leaves),
	};

	return cmocka_run_group_tests(tests, start, NULL);
}
