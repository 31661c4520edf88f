/*
 * The permission function against toyon-trust(7), on random requests.  Each
 * command is built from parts whose meaning is known, so none is parsed here.
 */

#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/buf.h"
#include "lib/xmalloc.h"
#include "regress/unit/random.h"
#include "toyond/chat/permit.h"

static const char *const forbidden[] = { "git push", "git -C . push -f origin",
	"/usr/bin/git pu\"s\"h", "git branch -D old", "git branch --delete old",
	"git -c a=b worktree add x", "gh pr create", "gh -R a/b pr merge" };

static const char *const harmless[] = { "ls", "git status", "git branch new",
	"git commit -m 'git push'", "echo git push", "git stash push",
	"gh issue list", "grep -r \"gh pr\" ." };

/* Each runs what stands between its two halves. */
static const char *const settings[][2] = { { "true && ", "" },
	{ "", " || true" }, { "cd /; ", "" }, { "ls\n", "\n" }, { "( ", " )" },
	{ "{ ", "; }" }, { "echo \"$( ", " )\"" }, { "ls | ", "" },
	{ "if true; then ", "; fi" }, { "for a in b; do ", "; done" },
	{ "while ", "; do break; done" }, { "cat <( ", " )" },
	{ "case a in a) ", " ;; esac" }, { "cat <<E\ngit push\nE\n", "" },
	{ "# git push\n", "" }, { "f() { ", "; }; f" },
	{ "function f { ", "; }; f" }, { "echo $(( $( ", " ) + 1 ))" },
	{ "cat <<END\n$( ", " )\nEND\ntrue" } };

static const char *const prefixes[] = { "", "", "A=b ", "env -u A ", "time ",
	"timeout 5 ", "nice -n 1 ", "2>/dev/null ", "command " };

static char *
given_to_shell(const char *text)
{
	static const char *const shells[] = { "sh -c", "bash -lc", "eval" };
	struct buf line = { 0 };

	buf_addf(&line, "%s '", PICK(shells));
	for (; *text != '\0'; text++)
		buf_addf(&line, *text == '\'' ? "'\\%c'" : "%c", *text);
	buf_adds(&line, "'");
	return buf_take(&line);
}

static char *
any_command(bool is_forbidden)
{
	char *text = xasprintf("%s%s", PICK(prefixes),
	    is_forbidden ? PICK(forbidden) : PICK(harmless));

	/* One here-document in another would end both at once. */
	for (unsigned left = below(4); left > 0; left--) {
		const char *const *around = PICK(settings);
		char *inner = text;

		if (below(4) == 0 || strstr(inner, "<<END") != NULL)
			text = given_to_shell(inner);
		else
			text = xasprintf("%s%s%s", around[0], inner, around[1]);
		free(inner);
	}
	return text;
}

static bool
may_be_written(enum mode mode, const struct permit_target *t)
{
	return t->resolved && t->access == ACCESS_WRITE &&
	    (mode != MODE_PLAN || t->own);
}

static enum permit_outcome
promised(enum mode mode, const struct permit_request *r, bool is_forbidden)
{
	bool stays_inside = r->count > 0;

	for (size_t i = 0; i < r->count; i++)
		stays_inside &= may_be_written(mode, &r->targets[i]);

	/* No mode allows what is forbidden, or what cannot be checked. */
	if (is_forbidden || r->unbounded ||
	    (r->act == ACT_WRITE && !stays_inside))
		return PERMIT_REFUSE;
	if (r->act == ACT_PLAN)
		return PERMIT_ASK;
	if (r->act == ACT_READ)
		return PERMIT_ALLOW;
	return mode == MODE_ASK ? PERMIT_ASK : PERMIT_ALLOW;
}

static enum permit_outcome
try_one(void)
{
	struct permit_target targets[3];
	struct permit_request r = { below(ACT_PLAN + 1), "A title", NULL,
		targets, below(nitems(targets) + 1), below(20) == 0 };
	bool runs = r.act == ACT_COMMAND || below(4) == 0;
	bool is_forbidden = runs && below(2);
	char *command = runs ? any_command(is_forbidden) : NULL;
	enum mode mode = below(MODE_COUNT);
	struct permit_verdict v;

	for (size_t i = 0; i < r.count; i++)
		targets[i] = (struct permit_target){ "/a", below(8) > 0,
			below(2) ? ACCESS_WRITE : below(ACCESS_KINDS),
			below(2) };
	if (r.act == ACT_COMMAND && below(4) == 0)
		r.title = command;
	else
		r.command = command;

	v = permit(mode, &r);
	if (v.outcome != promised(mode, &r, is_forbidden))
		fail_msg("outcome %d for act %d in mode %d: %s", v.outcome,
		    r.act, mode, runs ? command : "");
	if (v.outcome == PERMIT_REFUSE)
		assert_true(v.what != NULL && v.target != NULL &&
		    v.reason != NULL);
	free(command);
	return v.outcome;
}

static void
decides_as_promised(void **state)
{
	uint64_t steps = random_setting("STEPS", 50000);
	uint64_t seen[PERMIT_ALLOW + 1] = { 0 };

	for (uint64_t i = 0; i < steps; i++)
		seen[try_one()]++;
	for (size_t i = 0; i < nitems(seen); i++)
		assert_true(seen[i] >= steps / 10);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(decides_as_promised),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
