/* What gets through from a package manager's configuration. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "toyon-sandboxd/tools/sieve.h"

static const struct sieve_rule rules[] = {
	{ "", "registry", SIEVE_REGISTRY },
	{ "", "@*:registry", SIEVE_REGISTRY },
	{ "scopes", "*", SIEVE_REGISTRY },
	{ "scopes.*", "url", SIEVE_REGISTRY },
	{ "index", "url", SIEVE_REGISTRY },
	{ "index", "default", SIEVE_PLAIN },
	{ "yaml", "registry", SIEVE_REGISTRY },
	{ "tools", "*", SIEVE_PLAIN },
	{ NULL },
};

struct row {
	enum sieve_syntax syntax;
	const char *given;
	const char *kept;
	const char *hosts;
};

static void
check(const struct row *rows, size_t n)
{
	for (const struct row *row = rows; row < rows + n; row++) {
		struct sieve_needs needs = { 0 };
		struct buf out = { 0 };
		char *hosts;

		sieve_file(&out, row->given, row->syntax, rules, &needs);
		hosts = strv_join(&needs.hosts, " ");
		assert_string_equal(buf_str(&out), row->kept);
		assert_string_equal(hosts, row->hosts);

		free(hosts);
		strv_free(&needs.hosts);
		buf_free(&out);
	}
}

static void
urls_lose_their_secrets(void **state)
{
	static const struct row rows[] = {
		{ SIEVE_LINES, "registry=https://u:SECRET@a.test/x/",
		    "registry=https://a.test/x/\n", "a.test:443" },
		{ SIEVE_LINES, "registry=http://u@v:SECRET@a.test:81/@x",
		    "registry=http://a.test:81/@x\n", "a.test:81" },
		{ SIEVE_LINES, "registry=https://a.test/?key=SECRET",
		    "registry=https://a.test/\n", "a.test:443" },
		{ SIEVE_LINES, "registry=sparse+https://SECRET@a.test",
		    "registry=sparse+https://a.test\n", "a.test:443" },
		{ SIEVE_LINES,
		    "registry=http://a.test,http://SECRET@b.test|off",
		    "registry=http://a.test,http://b.test|off\n",
		    "a.test:80 b.test:80" },
		{ SIEVE_LINES, "registry=u:SECRET@a.test", "registry=a.test\n",
		    "" },
		{ SIEVE_TOML, "[tools] token = 'SECRET'\ngo = '1'",
		    "[tools]\ngo = '1'\n", "" },
		{ SIEVE_YAML,
		    "yaml:\n 'http://u:SECRET@a.test':\n  registry: b",
		    "yaml:\n 'http://a.test':\n  registry: b\n", "" },
		{ SIEVE_TOML, "tools.'http://u:SECRET@a.test' = 1",
		    "tools.'http://a.test' = 1\n", "" },
		{ SIEVE_LINES, "registry=file:///srv/index",
		    "registry=file:///srv/index\n", "" },
	};

	check(rows, nitems(rows));
}

static void
a_url_that_cannot_be_read_leads_nowhere(void **state)
{
	static const struct row rows[] = {
		{ SIEVE_LINES, "registry=https://u:SEC/RET@a.test/",
		    "registry=" SIEVE_NOWHERE "\n", "" },
		{ SIEVE_LINES, "registry=https://u:12#SECRET@a.test/",
		    "registry=" SIEVE_NOWHERE "\n", "" },
		{ SIEVE_LINES, "registry=https://u:12/SECRET@a.test/",
		    "registry=" SIEVE_NOWHERE "\n", "" },
		{ SIEVE_LINES, "registry=https://${HOST}/",
		    "registry=" SIEVE_NOWHERE "\n", "" },
		{ SIEVE_LINES, "registry=://", "registry=" SIEVE_NOWHERE "\n",
		    "" },
	};

	check(rows, nitems(rows));
}

static void
only_named_settings_get_through(void **state)
{
	static const struct row rows[] = {
		{ SIEVE_LINES, "", "", "" },
		{ SIEVE_LINES, "\"\n[\n=\n'", "", "" },
		{ SIEVE_LINES, "//a.test/:_authToken=SECRET\n_auth=SECRET", "",
		    "" },
		{ SIEVE_LINES,
		    "; SECRET\r\n\"@x:registry\" \"http://a.test\" # "
		    "SECRET\r\n",
		    "\"@x:registry\" \"http://a.test\"\n", "a.test:80" },
		{ SIEVE_TOML, "[env]\nregistry = 'SECRET'\n[tools]\ngo = '1'",
		    "[tools]\ngo = '1'\n", "" },
		{ SIEVE_TOML, "[tools]\ngo = [{ env = 'SECRET' }]", "", "" },
		{ SIEVE_TOML,
		    "[scopes]\nx = { token = 'SECRET', url = 'http://a.test' }",
		    "[scopes]\nx = { url = 'http://a.test' }\n", "a.test:80" },
		{ SIEVE_YAML,
		    "yaml:\n  x:\n    token: SECRET\n  y:\n"
		    "    registry: http://a.test\ntoken: SECRET",
		    "yaml:\n  y:\n    registry: http://a.test\n", "a.test:80" },
	};

	check(rows, nitems(rows));
}

static void
a_value_may_span_lines(void **state)
{
	static const struct row rows[] = {
		{ SIEVE_INI,
		    "[scopes]\nx =\n http://a.test\n http://SECRET@b.test\n"
		    "[other]\ny = 1\n SECRET",
		    "[scopes]\nx = http://a.test http://b.test\n",
		    "a.test:80 b.test:80" },
		{ SIEVE_TOML,
		    "registry = [\n 'http://a.test', # SECRET\n]\ny = 'SECRET'",
		    "registry = [ 'http://a.test',]\n", "a.test:80" },
	};

	check(rows, nitems(rows));
}

static void
any_spelling_of_a_table_gets_through(void **state)
{
	static const struct row rows[] = {
		{ SIEVE_TOML,
		    "index = [\n { url = 'http://a.test', key = 'SECRET,}' },\n"
		    " { default = true, url = \"http://SECRET@b.test\" },\n]\n",
		    "index = [ { url = 'http://a.test' }, "
		    "{ default = true, url = \"http://b.test\" } ]\n",
		    "a.test:80 b.test:80" },
		{ SIEVE_TOML, "scopes={x={url='http://a.test',key='SECRET'}}",
		    "scopes={ x={ url='http://a.test' } }\n", "a.test:80" },
		{ SIEVE_TOML,
		    "scopes.\"x.y\".url = 'http://a.test'\nscopes.x.key = "
		    "'SECRET'",
		    "scopes.\"x.y\".url = 'http://a.test'\n", "a.test:80" },
		{ SIEVE_TOML, "[[ \"index\" ]]\nurl = 'http://a.test'",
		    "[[ \"index\" ]]\nurl = 'http://a.test'\n", "a.test:80" },
		{ SIEVE_YAML,
		    "yaml: { x: { token: SECRET,\n registry: 'http://a.test' } "
		    "}",
		    "yaml: { x: { registry: 'http://a.test' } }\n",
		    "a.test:80" },
		{ SIEVE_LINES, "\xef\xbb\xbfregistry=http://a.test",
		    "registry=http://a.test\n", "a.test:80" },
		{ SIEVE_TOML, "scopes = { , }", "", "" },
		{ SIEVE_TOML, "index = [{{{{{{{{{{{ url = 'SECRET", "", "" },
	};

	check(rows, nitems(rows));
}

static void
a_token_in_a_path_stays_out(void **state)
{
#define WITHHELD(path)                                           \
	{                                                        \
		SIEVE_LINES, "registry=http://a.test/" path,     \
		    "registry=" SIEVE_WITHHELD "\n", "a.test:80" \
	}
#define KEPT(path)                                                   \
	{                                                            \
		SIEVE_LINES, "registry=http://a.test/" path,         \
		    "registry=http://a.test/" path "\n", "a.test:80" \
	}
	static const struct row rows[] = {
		WITHHELD("x7KqPz2mWbT9aLcE/org/repo/npm/"),
		WITHHELD("priv/3f9a0c7e5b1d48a6c2e97f04b8d1a35c/simple"),
		WITHHELD("F/feed/auth/1b4e28ba-2fa1-11d2-883f-0016d3cca427/"
			 "npm"),
		KEPT("org/1b4e28ba-2fa1-11d2-883f-0016d3cca427/_packaging/"
		     "npm/"),
		KEPT("artifactory/api/npm/MyCompanyNpmMirror/"),
		KEPT("repository/python3-releases-2024/simple"),
		KEPT("api/v4/projects/12345678/packages/npm/"),
	};

	check(rows, nitems(rows));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(urls_lose_their_secrets),
		cmocka_unit_test(a_url_that_cannot_be_read_leads_nowhere),
		cmocka_unit_test(only_named_settings_get_through),
		cmocka_unit_test(a_value_may_span_lines),
		cmocka_unit_test(any_spelling_of_a_table_gets_through),
		cmocka_unit_test(a_token_in_a_path_stays_out),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
