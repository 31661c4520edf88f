/* The commands that are refused by rule, and those that only look like them. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "lib/buf.h"
#include "toyond/chat/forbid.h"

static const char *const refused[] = {
	"git push",
	"git push --force origin HEAD:main",
	"/usr/bin/git push",
	"git -C ../x -c a.b=c --no-pager push",
	"git --git-dir .git push",
	"git --git-dir=.git push",
	"git subtree push --prefix=a b c",
	"A=1 B=\"x y\" git push",
	"env -u X A=/b git push",
	"timeout -s KILL 5s nice -n 1 git push",
	"echo a | xargs -I {} git push {}",
	"git add . && git commit -m x && git push",
	"true;git push",
	"false||git push",
	"sleep 1&git push",
	"ls\ngit push",
	"git \\\n push",
	"(cd a; git push)",
	"{ git push; }",
	"if true; then git push; fi",
	"for r in a b; do git push $r; done",
	">log 2>&1 git push",
	"git push>log",
	"g'i't \"pu\"sh",
	"\\git pu\\sh",
	"git $'push'",
	"sh -c 'git push'",
	"bash -lc \"cd a && sh -c 'git push'\"",
	"bash -euo pipefail -c \"git push\"",
	"eval git push",
	"echo $(git push)",
	"echo \"a $(git push) b\"",
	"echo `git push`",
	"diff <(git push) b",
	"cat <<EOF\ntext\nEOF\ngit push",
	"echo $((1<<2))\ngit push",
	"((a = 1 << 2))\ngit push",
	"echo $(($(git push) + 1))",
	"cat <<EOF\nsee `git push`\nEOF",
	"cat <<EOF\n'$(git push)'\nEOF",
	"echo \"$(case a in a) git push;; esac)\"",
	"function f { git push; }; f",
	"echo a#b; git push",
	"git branch -d x",
	"git branch -D x",
	"git branch x --delete",
	"git branch -rd origin/x",
	"git branch --sort refname -d x",
	"git update-ref -d refs/heads/x",
	"git worktree add ../x",
	"git -C . worktree list",
	"gh pr create --fill",
	"gh -R a/b pr merge 1",
};

static const char *const allowed[] = {
	"",
	"git",
	"env",
	"sh -c",
	"git -C",
	"echo git push",
	"echo \"a; git push\"",
	"echo '$(git push)'",
	"echo \\; git push",
	"ls # ; git push",
	"git commit -m \"Explain git push && gh pr\"",
	"git commit -m \"$(cat <<'EOF'\nDon't (ever)\ngit push\nEOF\n)\"",
	"cat >a <<-END\ngit push\n\tEND\nls",
	"cat <<'EOF'\n`git push`\nEOF",
	"cat <<\\EOF\n$(git push)\nEOF",
	"cat <<EOF\n\\$(git push)\nEOF",
	"echo \"$(case a in a) ls;; esac); git push\"",
	"grep -r \"git push\" .",
	"git stash push",
	"git log --grep push",
	"git -C push status",
	"git checkout -b worktree",
	"git branch push",
	"git branch --sort=-committerdate",
	"git branch -a --sort -committerdate",
	"git branch --merged -v",
	"git tag -d v1",
	"git help push",
	"sh -c 'echo git push'",
	"sh script.sh git push",
	"ls >git push",
	"gh issue list --search pr",
	"echo \"unclosed",
	"echo $(",
	"echo \\",
};

static void
refuses_each_spelling(void **state)
{
	for (size_t i = 0; i < nitems(refused); i++)
		if (forbid_command(refused[i]) == NULL)
			fail_msg("allowed: %s", refused[i]);
}

static void
allows_what_only_mentions_them(void **state)
{
	for (size_t i = 0; i < nitems(allowed); i++)
		if (forbid_command(allowed[i]) != NULL)
			fail_msg("refused: %s", allowed[i]);
}

static void
refuses_what_nests_without_end(void **state)
{
	for (const char *const *opener =
		 ARGV("$(", "(", "eval ", "cat <<E\n$(");
	     *opener != NULL; opener++) {
		struct buf text = { 0 };

		while (text.len < 100 * KB)
			buf_adds(&text, *opener);
		assert_non_null(strstr(forbid_command(text.data), "nested"));
		buf_free(&text);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(refuses_each_spelling),
		cmocka_unit_test(allows_what_only_mentions_them),
		cmocka_unit_test(refuses_what_nests_without_end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
