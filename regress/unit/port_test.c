/* Finding a port where worktrees share loopback. */

#include <sys/socket.h>

#include <netinet/in.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

#include <cmocka.h>

#include "lib/port.h"

#define WANTED 27000

static int
listen_on(unsigned port)
{
	const struct sockaddr_in at = { .sin_family = AF_INET,
		.sin_port = htons((uint16_t)port),
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int sock = socket(AF_INET, SOCK_STREAM, 0);

	assert_int_equal(bind(sock, (const struct sockaddr *)&at, sizeof(at)),
	    0);
	assert_int_equal(listen(sock, 8), 0);
	return sock;
}

static void
a_port_that_is_taken_gives_way_to_a_free_one(void **state)
{
	unsigned other;
	int first;

	assert_int_equal(port_free(WANTED), WANTED);
	first = listen_on(WANTED);
	other = port_free(WANTED);
	assert_int_not_equal(other, 0);
	close(listen_on(other));

	close(first);
	assert_int_equal(port_free(WANTED), WANTED);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_port_that_is_taken_gives_way_to_a_free_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
