/* The git jobs' decisions: what is called out, and how config is written. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/config.h"

static void
settings_are_called_out_at_any_depth(void **state)
{
	static const struct {
		const char *path;
		size_t called_out;
	} cases[] = {
		{ ".mcp.json", 1 },
		{ "a/b/opencode.jsonc", 1 },
		{ ".claude", 1 },
		{ ".Claude/Settings.json", 1 },
		{ ".claude/skills", 1 },
		{ ".claude/skills/a/.codex/config.toml", 1 },
		{ "toyon.local.json", 1 },
		{ ".toyon", 1 },
		{ ".toyon/settings.json", 1 },
		{ ".claude/skills/a/SKILL.md", 0 },
		{ "my.mcp.json", 0 },
		{ ".claudette/a", 0 },
		{ "toyon.json.md", 0 },
	};

	for (size_t i = 0; i < nitems(cases); i++) {
		struct strv paths = { 0 };

		changes_call_out(&(struct change){ cases[i].path }, &paths);
		if (paths.n != cases[i].called_out)
			fail_msg("%s", cases[i].path);
		strv_free(&paths);
	}
}

static void
no_text_can_add_a_setting(void **state)
{
	static const struct {
		const char *key, *value, *text;
	} cases[] = {
		{ "a.b", "", "[a]\n\tb = \"\"\n" },
		{ "a.b", " #;", "[a]\n\tb = \" #;\"\n" },
		{ "a.b", "\"\n[c]\\", "[a]\n\tb = \"\\\"\\n[c]\\\\\"\n" },
		{ "a.x.\"y.b", "v", "[a \"x.\\\"y\"]\n\tb = \"v\"\n" },
	};

	for (size_t i = 0; i < nitems(cases); i++) {
		struct buf text = { 0 };

		config_add(&text, cases[i].key, cases[i].value);
		assert_string_equal(buf_str(&text), cases[i].text);
		buf_free(&text);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(settings_are_called_out_at_any_depth),
		cmocka_unit_test(no_text_can_add_a_setting),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
