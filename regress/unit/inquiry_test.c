/* Which cards the engine lets a chat raise. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "toyond/engine/chat/card.h"
#include "toyond/engine/chat/inquiry.h"
#include "toyond/engine/worktree/worktree.h"

static struct worktree worktree;

/* With no room for another card, one that is accepted is not stored. */
static int
fill_worktree(void **state)
{
	static struct card open[CARDS_MAX];

	for (size_t i = 0; i < nitems(open); i++) {
		open[i].worktree = &worktree;
		TAILQ_INSERT_TAIL(&cards, &open[i], entry);
	}
	return 0;
}

static bool
accepts(const char *kind, const char *const *options)
{
	struct msg m = msg_new(MSG_CARD_RAISE, 0);
	bool accepted;

	msg_put_str(&m, "ticket");
	msg_put_str(&m, kind);
	msg_put_str(&m, "May I?");
	msg_put_list(&m, options);
	msg_put_str(&m, "{}");
	accepted = inquiry_raise(&worktree, &m);
	msg_free(&m);
	return accepted;
}

static void
a_chat_raises_only_its_own_kinds(void **state)
{
	assert_true(accepts("permission", NULL));
	assert_true(accepts("plan", NULL));

	for (const char *const *kind =
		 ARGV("settings", "handoff", "signin", "");
	     *kind != NULL; kind++) {
		assert_false(accepts(*kind, NULL));
		assert_false(accepts(*kind, ARGV("approve", "decline")));
	}
}

static void
only_a_question_brings_its_own_options(void **state)
{
	assert_true(accepts("question", ARGV("yes", "no")));
	assert_false(accepts("question", NULL));
	assert_false(accepts("permission", ARGV("always")));
	assert_false(accepts("plan", ARGV("auto")));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_chat_raises_only_its_own_kinds),
		cmocka_unit_test(only_a_question_brings_its_own_options),
	};

	return cmocka_run_group_tests(tests, fill_worktree, NULL);
}
