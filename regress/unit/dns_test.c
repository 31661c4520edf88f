/* DNS questions, and the table of names behind the answers. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "lib/fd.h"
#include "lib/xmalloc.h"
#include "toyond/egress/address.h"
#include "toyond/egress/dns.h"

#define HEAD "\x12\x34\1\0\0\1\0\0\0\0\0\0"
#define A "\0\0\1\0\1"
#define AAAA "\0\0\34\0\1"
#define TXT "\0\0\20\0\1"
#define PACKET(bytes) (const uint8_t *)(bytes), sizeof(bytes) - 1

#define SILENCE (-1)
#define BAD_FORMAT 1
#define NOT_IMPLEMENTED 4
#define NO_SUCH_NAME 3

static int file = -1;
static struct names *names;
static struct strv rules;

static void
start_afresh(const char *const *list)
{
	names_close(&names);
	fd_close(&file);
	file = fd_memory_file();
	names = names_open(file);
	assert_non_null(names);
	strv_free(&rules);
	strv_extend(&rules, list);
}

/* The host that the address at the end of an answer stands for, or is. */
static char *
host_in(const struct buf *answer)
{
	const char *end = answer->data + answer->len;
	struct in6_addr address;

	if (answer->data[7] == 0)
		return xstrdup("");
	address = end[-5] == 4 ? address_of_bytes(AF_INET, end - 4) :
				 address_of_bytes(AF_INET6, end - 16);
	return names_in_range(&address) ? xstrdup(names_find(names, &address)) :
					  address_to_host(&address);
}

static void
each_question_gets_its_answer(void **state)
{
	static const struct {
		const uint8_t *packet;
		size_t len;
		int code;
		const char *host;
	} rows[] = {
		{ PACKET(HEAD "\3www\4test" A), 0, "www.test" },
		{ PACKET(HEAD "\3WwW\4TEST" A "more"), 0, "www.test" },
		{ PACKET(HEAD "\3www\4test" AAAA), 0, "" },
		{ PACKET(HEAD "\3www\4test" TXT), 0, "" },
		{ PACKET(HEAD "\3www\11localhost" A), 0, "localhost" },
		{ PACKET(HEAD "\3www\11localhost" AAAA), 0, "localhost" },
		{ PACKET(HEAD "\10www.test" A), NO_SUCH_NAME, "" },
		{ PACKET(HEAD "\5www\0x\4test" A), NO_SUCH_NAME, "" },
		{ PACKET(HEAD "\4www\n\4test" A), NO_SUCH_NAME, "" },
		{ PACKET(HEAD "\1*\4test" A), NO_SUCH_NAME, "" },
		{ PACKET(HEAD "\5[::1]" A), NO_SUCH_NAME, "" },
		{ PACKET(HEAD "\0011\0012\0013\0014" A), NO_SUCH_NAME, "" },
		{ PACKET(HEAD A), NO_SUCH_NAME, "" },
		{ PACKET(HEAD), BAD_FORMAT, "" },
		{ PACKET(HEAD "\77www"), BAD_FORMAT, "" },
		{ PACKET(HEAD "\3www"), BAD_FORMAT, "" },
		{ PACKET(HEAD "\3www\0\0\1\0"), BAD_FORMAT, "" },
		{ PACKET(HEAD "\300\14" A), BAD_FORMAT, "" },
		{ PACKET(HEAD "\3www\0\0\1\0\3"), NOT_IMPLEMENTED, "" },
		{ PACKET("\x12\x34\20\0\0\0\0\0\0\0\0\0"), NOT_IMPLEMENTED,
		    "" },
		{ PACKET(HEAD "\3www\4test\0\0\377\0\1"), 0, "www.test" },
		{ PACKET("\x12\x34\1\0\0\2\0\0\0\0\0\0\3www" A), BAD_FORMAT,
		    "" },
		{ PACKET("\x12\x34\201\0\0\1\0\0\0\0\0\0\3www" A), SILENCE },
		{ PACKET("\x12\x34\1"), SILENCE },
	};

	start_afresh(NULL);
	for (size_t i = 0; i < nitems(rows); i++) {
		struct buf answer = { 0 };
		char *host;

		dns_answer(rows[i].packet, rows[i].len, names, &rules, &answer);
		if ((answer.len == 0 ? SILENCE : answer.data[3] & 15) !=
		    rows[i].code)
			fail_msg("row %zu", i);
		if (answer.len == 0)
			continue;
		assert_memory_equal(answer.data, rows[i].packet, 2);
		host = host_in(&answer);
		assert_string_equal(host, rows[i].host);
		free(host);
		buf_free(&answer);
	}
}

static void
flood(const char *domain)
{
	for (int i = 0; i < 2 * NAMES_MAX; i++) {
		char *name = xasprintf("n%d.%s", i, domain);
		struct in6_addr address = names_address(names, name, &rules);

		assert_string_equal(names_find(names, &address), name);
		free(name);
	}
}

static void
a_flood_displaces_no_name_that_is_better_allowed(void **state)
{
	struct in6_addr exact, wild, later, refused;

	start_afresh(ARGV("db.test:5432", "*.wild.test"));
	exact = names_address(names, "db.test", &rules);
	wild = names_address(names, "a.wild.test", &rules);
	later = names_address(names, "later.test", &rules);
	refused = names_address(names, "refused.test", &rules);
	strv_add(&rules, "later.test");
	names_rank(names, &rules);

	flood("refused.test");
	assert_null(names_find(names, &refused));
	assert_non_null(names_find(names, &wild));

	flood("wild.test");
	assert_string_equal(names_find(names, &exact), "db.test");
	assert_string_equal(names_find(names, &later), "later.test");
}

static void
a_new_name_lasts_long_enough_to_be_refused(void **state)
{
	struct in6_addr first;

	start_afresh(ARGV("*.wild.test"));
	flood("wild.test");
	first = names_address(names, "first.test", &rules);
	names_address(names, "second.test", &rules);
	assert_string_equal(names_find(names, &first), "first.test");
}

static void
the_table_outlives_its_reader(void **state)
{
	struct in6_addr before, after;

	start_afresh(NULL);
	names_address(names, "other.test", &rules);
	before = names_address(names, "www.test", &rules);
	names_close(&names);

	names = names_open(file);
	after = names_address(names, "www.test", &rules);
	assert_memory_equal(&before, &after, sizeof(before));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_question_gets_its_answer),
		cmocka_unit_test(
		    a_flood_displaces_no_name_that_is_better_allowed),
		cmocka_unit_test(a_new_name_lasts_long_enough_to_be_refused),
		cmocka_unit_test(the_table_outlives_its_reader),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
