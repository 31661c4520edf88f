/* Reading settings, guessing them, and what env files name. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "lib/terms/findings.h"
#include "toyond/engine/project/envfile.h"
#include "toyond/engine/project/guess.h"
#include "toyond/engine/project/settings.h"

/* So that the tables need no backslashes. */
static char *
quoted(const char *text)
{
	char *copy = strdup(text);

	for (char *at = copy; (at = strchr(at, '\'')) != NULL;)
		*at = '"';
	return copy;
}

/* The plain form as text, or the mistake. */
static char *
reading(const char *text)
{
	char *real = quoted(text), *result;
	json_t *plain = json_object();
	struct strv remarks = { 0 };

	result = settings_read(plain, &(struct settings_file){ "t", real },
	    &remarks);
	if (result == NULL)
		result = json_dumps(plain, JSON_SORT_KEYS);
	json_decref(plain);
	strv_free(&remarks);
	free(real);
	return result;
}

static void
expect_within(char *got, const char *wanted)
{
	char *real = quoted(wanted);

	if (strstr(got, real) == NULL)
		fail_msg("%s lacks %s", got, real);
	free(real);
	free(got);
}

static void
a_file_as_people_save_it_reads_as_a_clean_one(void **state)
{
	static const char *const pairs[][2] = {
		{ "\xef\xbb\xbf{\r\n'setup': ['a',], // b\r\n/* c */}\r\n",
		    "{'setup':['a']}" },
		{ "{'setup': 'a', 'teardown': ['', ' ']}",
		    "{'setup':['a'],'teardown':[]}" },
		{ "{'run': 'a'}",
		    "{'run':{'web':{'cmd':'a','sandbox':true}}}" },
		{ "{'afterLand': 'a'}", "{'afterLand':[{'cmd':'a'}]}" },
		{ "{'check': ['a']}", "{'check':'a'}" },
		{ "{'env': {'A': 1, 'B': true}}",
		    "{'env':{'A':'1','B':'true'}}" },
		{ "{'allow': {'hosts': '127.0.0.1:5432'}}",
		    "{'allow':{'hosts':['localhost:5432']}}" },
		{ "{'$schema': 'x', '//': 'y', 'check': null}", "{}" },
		{ " \r\n", "{}" },
	};

	for (size_t i = 0; i < nitems(pairs); i++) {
		char *saved = reading(pairs[i][0]),
		     *clean = reading(pairs[i][1]);

		assert_int_equal(*clean, '{');
		assert_string_equal(saved, clean);
		free(saved);
		free(clean);
	}
}

static void
a_mistake_names_its_line_and_key(void **state)
{
	static const char *const cases[][2] = {
		{ "{\n'setup': [1]}", "t:2: 'setup' must be text" },
		{ "{'env': {'check': 'a'}, /* 'check': \n */\n'check': 1}",
		    "t:3: 'check' must" },
		{ "{'run': {'a': {'cmd': 'x'},\n'b': {'cmd': 'x',\n'sandbox': "
		  "'false'}}}",
		    "t:3: 'run.b.sandbox' must be true or false" },
		{ "{'run': {'a': {'command': 'x'}}}", "'run.a' needs a 'cmd'" },
		{ "{'run': {'../a': 'x'}}", "'run.../a' needs a name" },
		{ "{'run': {'a': 'x'},\n'preview': 'b'}",
		    "t:2: 'preview' is 'b'" },
		{ "{'land': {'route': 'PR'}}",
		    "'land.route' must be 'merge', 'push' or 'pr'" },
		{ "{'allow': {'hosts': ['a b']}}",
		    "'allow.hosts' cannot have 'a b'" },
		{ "{'env': {'A B': ''}}", "cannot be the name" },
		{ "{\n'run': {'my-api': 'a', 'My_api': 'b'}}",
		    "t:2: 'run' has both 'my-api' and 'My_api'" },
		{ "{'setup': [{'cmd': 'a', 'sandbox': false}]}",
		    "'setup' always runs in the sandbox" },
		{ "{'env': {'PATH': ''}}", "set by Toyon" },
		{ "{\n'afterland': []}",
		    "t:2: 'afterland' is not a setting; did you mean "
		    "'afterLand'" },
		{ "{'allow': {'host': []}}", "did you mean 'hosts'" },
		{ "{'setup': 'a'\n'run': 'b'}", "t:2: " },
		{ "{'check': 'a',\n'check': 'b'}", "t:2: duplicate" },
		{ "[]", "t:1: the settings must be one object" },
	};

	for (size_t i = 0; i < nitems(cases); i++)
		expect_within(reading(cases[i][0]), cases[i][1]);
}

#define VITE                                               \
	("{'scripts': {'dev': 'vite', 'test': 'vitest'}, " \
	 "'devDependencies': {'vite': '1'}}")

/* Frees the text. */
static char *
on_one_line(char *text)
{
	json_t *value = json_loads(text, 0, NULL);
	char *line = json_dumps(value, 0);

	json_decref(value);
	free(text);
	return line;
}
#define API "{'scripts': {'dev': 'tsx watch .'}}"
#define TOP(dev) ("{'workspaces': [], 'scripts': {'dev': '" dev "'}}")

static const struct {
	const char *files[6]; /* a name, its text, and so on */
	const char *wanted;
} stacks[] = {
	{ { NULL }, "{'setup': [], 'run': {}, 'env': {}, 'check': null}" },
	{ { "package.json", VITE, "package-lock.json", "" },
	    "['npm install --no-save --no-audit'], 'run': {'web': 'npm run "
	    "dev'}, "
	    "'env': "
	    "{}, 'check': 'npm test'" },
	{ { "package.json", "{'scripts': {'lint': 'eslint'}}" },
	    "'check': 'npm run lint'" },
	{ { "package.json",
	      "{'scripts': {'lint': 'eslint', 'check-types': 'tsc'}}" },
	    "'check': 'npm run check-types'" },
	{ { "package.json", "{'scripts': {'check': 'biome check --write'}}" },
	    "'check': null" },
	{ { "package.json", "{'scripts': {'lint': 'eslint'}}", "Cargo.toml",
	      "" },
	    "'check': 'cargo test'" },
	{ { "package.json", TOP("turbo run dev"), "apps/api/package.json", API,
	      "apps/shop/package.json", VITE },
	    "{'apps-shop': 'unset PORT; npm run dev -- "
	    "--filter=./apps/shop', 'apps-api': " },
	{ { "package.json", TOP("pnpm -r dev"), "apps/web/package.json", API,
	      "packages/ui/package.json", VITE },
	    "{'apps-web': 'unset PORT; cd apps/web && npm run dev', "
	    "'packages-ui': " },
	{ { "package.json", TOP("./db && turbo dev"), "apps/api/package.json",
	      API, "apps/shop/package.json", VITE },
	    "'run': {'web': 'npm run dev'}" },
	{ { "package.json", TOP("turbo dev"), "apps/a b/package.json", API,
	      "apps/shop/package.json", VITE },
	    "'run': {'web': 'npm run dev'}" },
	{ { "package.json", VITE, "pnpm-lock.yaml", "" },
	    "['pnpm install'], 'run': {'web': 'pnpm run dev'}" },
	{ { "package.json", VITE, "yarn.lock", "" }, "yarn run dev" },
	{ { "package.json", VITE, "bun.lock", "" }, "'check': 'bun run test'" },
	{ { "package.json", "{'packageManager': 'pnpm@9', 'workspaces': []}",
	      "apps/web/package.json", VITE },
	    "['pnpm install'], 'run': {'web': 'cd apps/web && pnpm run "
	    "dev'}" },
	{ { "package.json", TOP("concurrently a b") },
	    "'web': 'unset PORT; npm run dev'" },
	{ { "package.json", "{ not JSON" }, "'setup': [], 'run': {}" },
	{ { "manage.py", "", "requirements.txt", "Django", "package.json",
	      VITE },
	    "'web': '.venv/bin/python3 manage.py runserver $PORT'" },
	{ { "manage.py", "", DJANGO_SETTINGS, "backends.sqlite3", ".gitignore",
	      "*.sqlite3" },
	    "['python3 manage.py migrate'], 'run': {'web': 'python3 "
	    "manage.py runserver $PORT'}, 'env': {}, 'check': 'python3 "
	    "manage.py test'" },
	{ { "manage.py", "", DJANGO_SETTINGS, "backends.sqlite3" },
	    "'setup': []" },
	{ { "manage.py", "", DJANGO_SETTINGS, "backends.postgresql 127.0.0.1",
	      ".gitignore", "*.sqlite3" },
	    "[], 'run': {'web': 'python3 manage.py runserver "
	    "127.0.0.1:$PORT'}, 'env': {}, 'check': null" },
	{ { "requirements.txt", "", "requirements-dev.txt", "pytest", "tests",
	      "" },
	    "-r requirements.txt -r requirements-dev.txt'], 'run': {}, "
	    "'env': {}, 'check': '.venv/bin/python3 -m pytest'" },
	{ { "pyproject.toml", "[project]\n[tool.pytest]" },
	    "install -e . pytest'" },
	{ { ".flaskenv", "FLASK_APP=a.py", "app.py", "Flask()" },
	    "-m flask run" },
	{ { "Makefile", "all:\ncheck: all\n" }, "'check': 'make check'" },
	{ { "Makefile", "unittest:\n" }, "'check': null" },
	{ { "app.py", "app = Flask(__name__)", "uv.lock", "" },
	    "['uv sync'], 'run': {'web': 'uv run python3 -m flask "
	    "--app app run" },
	{ { "app/main.py", "app = FastAPI()", "poetry.lock", "" },
	    "poetry run python3 -m uvicorn app.main:app" },
	{ { "Gemfile", "", "bin/rails", "", "Procfile", "web: puma" },
	    "bin/rails server -p $PORT" },
	{ { "go.mod", "", "main.go", "import 'net/http'" },
	    "'go run .', 'restart': true" },
	{ { "go.mod", "", "main.go", "import 'fmt'" }, "'run': {}" },
	{ { "Cargo.toml", "[dependencies]\naxum = '1'", "src/main.rs", "" },
	    "'cargo run'" },
	{ { "Procfile",
	      "\xef\xbb\xbfweb: a\r\n# no: b\r\nrelease: "
	      "c\r\njobs:d\r\n" },
	    "'run': {'web': 'a', 'jobs': 'd'}" },
	{ { "Procfile", "my-css: a\nMy_css: b" }, "'run': {'my-css': 'a'}" },
	{ { "index.html", "" }, "http.server $PORT" },
};

static void
the_common_stacks_are_guessed(void **state)
{
	for (size_t i = 0; i < nitems(stacks); i++) {
		const char *const *files = stacks[i].files;
		struct strv found = { 0 };

		for (size_t j = 0;
		     j < nitems(stacks->files) && files[j] != NULL; j += 2) {
			char *text = quoted(files[j + 1]);

			findings_add(&found, FOUND_FILE, files[j], text);
			free(text);
		}
		expect_within(on_one_line(guess_settings(&found)),
		    stacks[i].wanted);
		strv_free(&found);
	}
}

static void
env_files_name_hosts_and_databases(void **state)
{
	static const char *const cases[][3] = {
		{ "A=postgresql://u:p@ss/w@127.0.0.1/app", "localhost:5432",
		    "A" },
		{ "\xef\xbb\xbf"
		  "export A = \"mysql://localhost:3307/x\" # c\r\n",
		    "localhost:3307", "A" },
		{ "A=redis://localhost # cache\n#B=redis://a.test",
		    "localhost:6379", "" },
		{ "A='https://API.corp.test/v1/@me?to=a@b.test'",
		    "api.corp.test:443", "" },
		{ "DB_HOST=localhost\nDB_PORT=5433\nDB_NAME=app",
		    "localhost:5433", "DB_NAME" },
		{ "A=postgres://db/app", "", "A" },
		{ "HOST=localhost\nPORT=3000\nA=sqlite:///x\nB=http://"
		  "*\nC=http://${H}",
		    "", "" },
	};

	for (size_t i = 0; i < nitems(cases); i++) {
		struct strv env = { 0 }, named[2] = { { 0 } };

		envfile_parse(cases[i][0], &env);
		envfile_hosts(&env, &named[0]);
		envfile_databases(&env, &named[1]);
		for (size_t j = 0; j < 2; j++) {
			char *joined = strv_join(&named[j], " ");

			assert_string_equal(joined, cases[i][j + 1]);
			free(joined);
			strv_free(&named[j]);
		}
		strv_free(&env);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_file_as_people_save_it_reads_as_a_clean_one),
		cmocka_unit_test(a_mistake_names_its_line_and_key),
		cmocka_unit_test(the_common_stacks_are_guessed),
		cmocka_unit_test(env_files_name_hosts_and_databases),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
