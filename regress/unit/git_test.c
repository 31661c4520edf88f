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
		bool called_out;
	} cases[] = {
		{ ".mcp.json", true },
		{ "a/b/opencode.jsonc", true },
		{ ".claude", true },
		{ ".Claude/Settings.json", true },
		{ ".claude/skills", true },
		{ ".claude/skills/a/.codex/config.toml", true },
		{ "toyon.local.json", true },
		{ ".toyon", true },
		{ ".toyon/settings.json", true },
		{ ".claude/skills/a/SKILL.md", false },
		{ "my.mcp.json", false },
		{ ".claudette/a", false },
		{ "toyon.json.md", false },
	};

	for (size_t i = 0; i < nitems(cases); i++) {
		struct change change = { cases[i].path };

		if (changes_configure(&change) != cases[i].called_out)
			fail_msg("%s", cases[i].path);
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
