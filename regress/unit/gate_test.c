/* The gate, on heads as the relay parses them. */

#include <arpa/inet.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/fd.h"
#include "lib/xmalloc.h"
#include "toyond/front/cookie.h"
#include "toyond/front/flow.h"
#include "toyond/front/gate.h"

/* Beside the statuses of refusals. */
#define SITE ROUTE_SITE
#define PREVIEW ROUTE_PREVIEW

#define GET "GET / HTTP/1.1\r\n"
#define POST "POST / HTTP/1.1\r\nHost: localhost\r\n"

struct row {
	const char *text;
	unsigned outcome;
};

static struct gate_config config = { .port = 4141 };

static unsigned
judge(const char *text, size_t step)
{
	struct verdict verdict = { ROUTE_REFUSED, 400 };
	struct flow f;
	int ends[2];

	flow_init(&f, HTTP_REQUEST);
	assert_int_equal(fd_socketpair(ends), 0);
	for (; *text != '\0' && f.state <= FLOW_IN_HEAD; text += step) {
		step = strnlen(text, step);
		assert_int_equal(write(ends[1], text, step), step);
		flow_read(&f, ends[0]);
		flow_pump(&f, -1);
	}

	assert_true(f.state == FLOW_AT_HEAD || f.state == FLOW_BROKEN);
	if (f.state == FLOW_AT_HEAD)
		verdict = gate(&config, &f.head);
	flow_free(&f);
	close(ends[0]);
	close(ends[1]);
	return verdict.route == ROUTE_REFUSED ? verdict.status : verdict.route;
}

/* Each row's text goes between the other two, whole and then byte by byte. */
static void
check(const char *before, const struct row *rows, size_t n, const char *after)
{
	for (size_t i = 0; i < n; i++) {
		char *text = xasprintf("%s%s%s", before, rows[i].text, after);
		unsigned whole = judge(text, KB), slow = judge(text, 1);

		if (whole != rows[i].outcome || slow != rows[i].outcome)
			fail_msg("%u and %u for %s", whole, slow, text);
		free(text);
	}
}

static void
host_must_be_a_loopback_name(void **state)
{
	static const struct row rows[] = {
		{ "localhost", SITE },
		{ "LocalHost:4141 ", SITE },
		{ "127.0.0.1:8080", SITE },
		{ "[::1]:4141", SITE },
		{ "toyon.localhost:4141", SITE },
		{ "other.localhost", SITE },
		{ "xtoyon.localhost", SITE },
		{ "abc.toyon.localhost:4141", PREVIEW },
		{ "a.b.TOYON.localhost", PREVIEW },
		{ "", 403 },
		{ "example.test", 403 },
		{ "localhost.example.test", 403 },
		{ "127.0.0.1.example.test", 403 },
		{ "notlocalhost", 403 },
		{ ".localhost", 403 },
		{ "a..localhost", 403 },
		{ "localhost.", 403 },
		{ "example.test/.localhost", 403 },
		{ "example.test#.localhost", 403 },
		{ "example.test, a.localhost", 403 },
		{ "example.test@localhost", 403 },
		{ "localhost:4141@example.test", 403 },
		{ "localhost:", 403 },
		{ "localhost:+80", 403 },
		{ "localhost:65536", 403 },
		{ "[::1]x", 403 },
		{ "0.0.0.0", 403 },
		{ "127.1", 403 },
	};

	check(GET "Host: ", rows, nitems(rows), "\r\n\r\n");
}

static void
origin_must_be_our_own(void **state)
{
	static const struct row rows[] = {
		{ "http://toyon.localhost:8080", SITE },
		{ "http://toyon.localhost:4141", SITE },
		{ "http://127.0.0.1:4141", SITE },
		{ "http://[::1]:4141", SITE },
		{ "http://toyon.localhost:3000", 403 },
		{ "http://toyon.localhost", 403 },
		{ "http://localhost:8080", 403 },
		{ "http://abc.toyon.localhost:4141", 403 },
		{ "http://abc.toyon.localhost:8080", 403 },
		{ "http://other.localhost:4141", 403 },
		{ "http://example.test:4141", 403 },
		{ "https://toyon.localhost:4141", 403 },
		{ "http://toyon.localhost:4141/", 403 },
		{ "http://localhost:4141\r\nOrigin: http://example.test", 403 },
		{ "null", 403 },
		{ "", 403 },
	};

	check(GET "Host: toyon.localhost:8080\r\nOrigin: ", rows, nitems(rows),
	    "\r\n\r\n");
}

static void
a_head_must_have_one_reading(void **state)
{
	static const struct row rows[] = {
		{ POST "Content-Length: 5", SITE },
		{ POST "Transfer-Encoding: Chunked", SITE },
		{ POST "Empty:\r\nCookie: a\r\nCookie: b", SITE },
		{ "GET / HTTP/1.0\r\nHost: localhost", SITE },
		{ GET "Accept: */*", 400 },
		{ POST "Host: localhost", 400 },
		{ POST "Empty:\r\nHost: example.test", 400 },
		{ POST "Host : example.test", 400 },
		{ POST "A: b\r\n c", 400 },
		{ POST "A:\r\n\tc", 400 },
		{ POST "A: b\nC: d", 400 },
		{ POST "A: b\rC: d", 400 },
		{ POST ": b", 400 },
		{ POST "Authorization: a\r\nAuthorization: b", 400 },
		{ POST "Content-Length: 5\r\nContent-Length: 5", 400 },
		{ POST "Content-Length: 5, 5", 400 },
		{ POST "Content-Length: +5", 400 },
		{ POST "Content-Length:", 400 },
		{ POST "Content-Length : 5", 400 },
		{ POST "Content-Length: 99999999999999999999", 400 },
		{ POST "Content-Length: 5\r\nTransfer-Encoding: chunked", 400 },
		{ POST "Transfer-Encoding: chunked\r\nContent-Length: 5", 400 },
		{ POST "Transfer-Encoding: gzip, chunked", 400 },
		{ POST "Transfer-Encoding: chunked, identity", 400 },
		{ POST "Transfer-Encoding: xchunked", 400 },
		{ POST "Transfer-Encoding:", 400 },
		{ POST "Transfer-Encoding : chunked", 400 },
		{ "POST / HTTP/1.0\r\nHost: localhost\r\n"
		  "Transfer-Encoding: chunked",
		    400 },
		{ "GET / HTTP/2.0\r\nHost: localhost", 400 },
		{ "GET /a%00b HTTP/1.1\r\nHost: localhost", 400 },
		{ "GET http://example.test/ HTTP/1.1\r\nHost: localhost", 400 },
		{ "CONNECT localhost:80 HTTP/1.1\r\nHost: localhost", 400 },
		{ "OPTIONS * HTTP/1.1\r\nHost: localhost", 400 },
	};

	check("", rows, nitems(rows), "\r\n\r\n");
}

/* Each row's text follows "Host: ", in a request with a good cookie. */
static void
check_remote(enum remote_form form, const struct row *rows, size_t n)
{
	char *pass, *before;

	config.remote = (struct remote){ form, "my-desk.test", { "web-abc" } };
	pass = cookie_new_pass(&config);
	before = xasprintf(GET
	    "X-Forwarded-Proto: https\r\nCookie: %.*s\r\nHost: ",
	    (int)strcspn(pass, ";"), pass);
	check(before, rows, n, "\r\n\r\n");
	config.remote = (struct remote){ 0 };
	free(before);
	free(pass);
}

#define FROM "\r\nOrigin: "

static void
the_remote_name_has_previews_on_subdomains(void **state)
{
	static const struct row rows[] = {
		{ "my-desk.test", SITE },
		{ "My-Desk.test:443" FROM "https://my-desk.test", SITE },
		{ "my-desk.test" FROM "https://web-abc.my-desk.test", 403 },
		{ "my-desk.test" FROM "http://my-desk.test:443", 403 },
		{ "my-desk.test" FROM "https://localhost:4141", 403 },
		{ "my-desk.test:80", 403 },
		{ "my-desk.test:10001", 403 },
		{ "my-desk.test.other.test", 403 },
		{ "notmy-desk.test", 403 },
		{ "web-abc.my-desk.test", PREVIEW },
		{ "web-abc.my-desk.test:10001", 403 },
		{ "web-abc.my-desk.test" FROM "https://api-abc.my-desk.test",
		    PREVIEW },
		{ "web-abc.my-desk.test" FROM "https://web-xyz.my-desk.test",
		    403 },
		{ "web-abc.my-desk.test" FROM
		  "https://web-abc.my-desk.test:8443",
		    403 },
		{ "web-abc.my-desk.test" FROM "http://web-abc.my-desk.test",
		    403 },
		{ "web-abc.toyon.localhost", 403 },
		{ "localhost", 403 },
	};

	check_remote(REMOTE_SUBDOMAINS, rows, nitems(rows));
}

static void
the_remote_name_has_previews_on_ports(void **state)
{
	static const struct row rows[] = {
		{ "my-desk.test", SITE },
		{ "my-desk.test" FROM "https://my-desk.test:10001", 403 },
		{ "my-desk.test:10000", 403 },
		{ "my-desk.test:10001", PREVIEW },
		{ "my-desk.test:10001" FROM "https://my-desk.test:10002", 403 },
		{ "my-desk.test:10001" FROM "https://my-desk.test:10001", 409 },
		{ "my-desk.test:10008", 404 },
		{ "my-desk.test:10009", 403 },
		{ "web-abc.my-desk.test", 403 },
	};

	check_remote(REMOTE_ON_PORTS, rows, nitems(rows));
}

static bool
admits(const char *address)
{
	struct sockaddr_storage peer = { .ss_family = AF_INET };
	void *field = &((struct sockaddr_in *)&peer)->sin_addr;

	if (strchr(address, ':') != NULL) {
		peer.ss_family = AF_INET6;
		field = &((struct sockaddr_in6 *)&peer)->sin6_addr;
	}
	assert_int_equal(inet_pton(peer.ss_family, address, field), 1);
	return gate_admits_peer(&peer);
}

static void
a_peer_must_be_on_loopback(void **state)
{
	assert_true(admits("127.0.0.1") && admits("127.9.9.9"));
	assert_true(admits("::1"));
	assert_false(admits("192.0.2.127") || admits("0.0.0.0"));
	assert_false(admits("2001:db8::1") || admits("::"));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(host_must_be_a_loopback_name),
		cmocka_unit_test(origin_must_be_our_own),
		cmocka_unit_test(the_remote_name_has_previews_on_subdomains),
		cmocka_unit_test(the_remote_name_has_previews_on_ports),
		cmocka_unit_test(a_head_must_have_one_reading),
		cmocka_unit_test(a_peer_must_be_on_loopback),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
