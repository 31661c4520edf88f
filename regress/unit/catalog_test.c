/* Reading agents.json. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "toyond/agents/catalog.h"

static struct catalog catalog;

static int
start_afresh(void **state)
{
	catalog_free(&catalog);
	unsetenv("ANTHROPIC_API_KEY");
	unsetenv("ANTHROPIC_AUTH_TOKEN");
	unsetenv("ANTHROPIC_BASE_URL");
	return setenv("HOME", "/h", 1) | setenv("TOYON_HOME", "/t", 1);
}

static const struct agent *
load(const char *text, const char *id)
{
	catalog_free(&catalog);
	assert_null(catalog_load(&catalog, text, strlen(text)));
	assert_non_null(catalog_find(&catalog, id));
	return catalog_find(&catalog, id);
}

static void
assert_list(const struct strv *list, const char *expected)
{
	char *joined = strv_join(list, "|");

	assert_string_equal(joined, expected);
	free(joined);
}

static void
has_claude_without_a_file(void **state)
{
	const struct agent *claude = load(" \n", CATALOG_DEFAULT_AGENT);

	assert_false(claude->custom);
	assert_int_equal(claude->packages.n, 2);
	assert_list(&claude->hosts, "api.anthropic.com|platform.claude.com");
}

static void
reads_a_custom_agent_as_people_write_it(void **state)
{
	const struct agent *mine = load(
	    "{\"mine\": { // a comment\n"
	    "\"args\": \"--acp now\", \"command\": \"~/bin/mine\","
	    "\"read\": [\"~/lib/\", \"/opt//./x\",], \"hosts\": \"API.test\","
	    "\"env\": {\"MINE_BASE_URL\": \"https://gw.test:8443/v1\"}}}",
	    "mine");
	struct strv argv = { 0 }, env = { 0 };

	assert_true(mine->custom);
	assert_string_equal(mine->name, "mine");
	assert_list(&mine->packages, "");
	assert_list(&mine->read, "/h/bin/mine|/h/lib|/opt/x");
	assert_list(&mine->hosts, "gw.test:8443|api.test");

	catalog_command(mine, "w1", &(struct launch){ 0 }, &argv, &env);
	assert_list(&argv, "/h/bin/mine|--acp now");
	assert_list(&env,
	    "MINE_BASE_URL=https://gw.test:8443/v1|"
	    "TOYON_AGENT_STATE=/t/worktrees/w1/agent");
	strv_free(&argv);
	strv_free(&env);
}

static void
lets_no_entry_move_a_built_in_agents_state(void **state)
{
	const struct agent *claude = load(
	    "{\"claude\": {\"env\": {\"CLAUDE_CONFIG_DIR\": \"~/.claude\"}}}",
	    "claude");
	struct strv argv = { 0 }, env = { 0 };

	assert_false(claude->custom);
	catalog_command(claude, "w1", &(struct launch){ 0 }, &argv, &env);
	assert_string_equal(strv_getenv(&env, "CLAUDE_CONFIG_DIR"),
	    "/t/worktrees/w1/agent");
	strv_free(&argv);
	strv_free(&env);
}

static void
takes_the_sign_in_from_the_file_before_the_environment(void **state)
{
	const struct agent *claude;

	setenv("ANTHROPIC_API_KEY", "own", 1);
	setenv("ANTHROPIC_BASE_URL", "http://own.test:81", 1);
	claude = load("", "claude");
	assert_string_equal(strv_getenv(&claude->env, "ANTHROPIC_API_KEY"),
	    "own");
	assert_list(&claude->hosts,
	    "api.anthropic.com|platform.claude.com|own.test:81");

	claude = load("{\"claude\": {\"env\": {\"ANTHROPIC_AUTH_TOKEN\": \"t\","
		      "\"ANTHROPIC_BASE_URL\": \"http://gw.test:82\"}}}",
	    "claude");
	assert_null(strv_getenv(&claude->env, "ANTHROPIC_API_KEY"));
	assert_list(&claude->hosts,
	    "api.anthropic.com|platform.claude.com|gw.test:82");

	assert_list(&load("{\"a\": {\"command\": \"a\"}}", "a")->env, "");
}

static void
names_each_fault_and_keeps_only_the_built_in_agents(void **state)
{
	static const char *const rows[][2] = {
		{ "{\n\"a\": {,}\n}x", "agents.json:3" },
		{ "[]", "must look like" },
		{ "{\"a\": \"b\"}", "\"a\": it must look like" },
		{ "{\"a\": {}}", "needs a \"command\"" },
		{ "{\"../a\": {\"command\": \"b\"}}", "letters" },
		{ "{\"a\": {\"comand\": \"b\"}}", "unknown key \"comand\"" },
		{ "{\"a\": {\"command\": \"\"}}", "command: it is empty" },
		{ "{\"a\": {\"command\": [\"b\"]}}", "must be a string" },
		{ "{\"a\": {\"command\": \"./b\"}}", "must start with /" },
		{ "{\"claude\": {\"args\": [1]}}", "args: it must be a list" },
		{ "{\"claude\": {\"read\": \"/a/../b\"}}", "no .." },
		{ "{\"claude\": {\"hosts\": \"a b\"}}", "hosts: \"a b\"" },
		{ "{\"claude\": {\"env\": [\"A=b\"]}}", "env: it must look" },
		{ "{\"claude\": {\"env\": {\"A\": 1}}}", "A in quotes" },
		{ "{\"claude\": {\"env\": {\"A=\": \"\"}}}", "cannot name" },
		{ "{\"claude\": {\"env\": {\"A_BASE_URL\": \"x\"}}}", "URL" },
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		char *error = catalog_load(&catalog, rows[i][0],
		    strlen(rows[i][0]));

		if (error == NULL || strstr(error, rows[i][1]) == NULL)
			fail_msg("%s gave: %s", rows[i][0], error);
		assert_null(catalog_find(&catalog, "a"));
		assert_false(catalog_find(&catalog, "claude")->custom);
		catalog_free(&catalog);
		free(error);
	}
}

#define TEST(name) cmocka_unit_test_setup(name, start_afresh)

int
main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(has_claude_without_a_file),
		TEST(reads_a_custom_agent_as_people_write_it),
		TEST(lets_no_entry_move_a_built_in_agents_state),
		TEST(takes_the_sign_in_from_the_file_before_the_environment),
		TEST(names_each_fault_and_keeps_only_the_built_in_agents),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
