/* The files that people and repositories write to configure things. */

#include "toyond/engine/project/settings.h"
#include "lib/path.h"
#include "lib/terms/findings.h"
#include "lib/text.h"
#include "regress/fuzz/fuzz.h"
#include "toyon-sandboxd/tools/sieve.h"
#include "toyond/agents/catalog.h"
#include "toyond/engine/project/envfile.h"
#include "toyond/engine/project/guess.h"

/* Returns whether it has no mistake. */
static bool
lay_over(json_t *plain, const char *text)
{
	struct strv remarks = { 0 };
	char *mistake = settings_read(plain,
	    &(struct settings_file){ "toyon.json", text }, &remarks);
	bool fine = mistake == NULL;

	ENSURE(fine || text_starts(mistake, "toyon.json:"));
	strv_free(&remarks);
	free(mistake);
	return fine;
}

static void
use(const json_t *plain)
{
	struct settings s = { 0 };
	struct strv env = { 0 };

	settings_from_json(&s, plain);
	ENSURE((s.preview == NULL) == (s.run.count == 0));
	fuzz_ensure_rules(&s.allow.of[RULE_HOST]);
	strv_add(&env, "TOYON_WORKTREE=one");
	settings_add_env(&s, &env);
	STRV_FOREACH(variable, &env)
		ENSURE(*variable != '=' && strchr(variable, '=') != NULL);
	strv_free(&env);
	settings_free(&s);
}

/* toyon.json, a line "~~", and toyon.local.json. */
FUZZ(settings)
{
	json_t *plain = json_object();

	if (lay_over(plain, fuzz_cut(&data, "\n~~\n")) &&
	    (*data == '\0' || lay_over(plain, data)))
		use(plain);
	json_decref(plain);
}

/* Whatever files a project has, the guess is a toyon.json with no mistake. */
FUZZ(guess)
{
	json_t *plain = json_object();
	struct strv found = { 0 };
	char *text;

	while (*data != '\0') {
		const char *name = fuzz_cut(&data, "\n");

		findings_add(&found, FOUND_FILE, name,
		    fuzz_cut(&data, "\n~~\n"));
	}
	ENSURE(lay_over(plain, text = guess_settings(&found)));
	use(plain);
	json_decref(plain);
	strv_free(&found);
	free(text);
}

FUZZ(agents)
{
	struct catalog catalog = { 0 };
	char *mistake = catalog_load(&catalog, data, len);

	ENSURE(catalog_find(&catalog, CATALOG_DEFAULT_AGENT) != NULL);
	for (size_t i = 0; i < catalog.count; i++) {
		const struct agent *a = &catalog.agents[i];

		ENSURE(mistake == NULL || !a->custom);
		ENSURE(text_is_id(a->id) && (!a->custom || a->argv.n > 0));
		fuzz_ensure_rules(&a->hosts);
		STRV_FOREACH(path, &a->read)
			ENSURE(path_is_clean(path));
	}
	catalog_free(&catalog);
	free(mistake);
}

FUZZ(envfile)
{
	struct strv env = { 0 }, rules = { 0 }, names = { 0 };

	envfile_parse(data, &env);
	envfile_hosts(&env, &rules);
	envfile_databases(&env, &names);
	fuzz_ensure_rules(&rules);
	STRV_FOREACH(rule, &rules)
		ENSURE(*rule != '*');
	STRV_FOREACH(name, &names)
		ENSURE(strv_getenv(&env, name) != NULL);
	strv_free(&env);
	strv_free(&rules);
	strv_free(&names);
}

/*
 * The first byte picks the syntax.  $URL stands for a registry's address with a
 * password and a token in it, and neither may get through.
 */
FUZZ(sieve)
{
	static const struct sieve_rule rules[] = {
		{ "*", "registry", SIEVE_REGISTRY },
		{ "", "@?:registry", SIEVE_REGISTRY },
		{ "npmScopes", "npmRegistryServer", SIEVE_REGISTRY },
		{ "install.scopes", "?", SIEVE_REGISTRY },
		{ "*", "url", SIEVE_REGISTRY },
		{ "*", "cafile", SIEVE_CERTIFICATE },
		{ "", "strict-ssl", SIEVE_PLAIN },
		{ NULL },
	};
	enum sieve_syntax syntax = (unsigned char)*data % (SIEVE_YAML + 1);
	struct buf text = { 0 }, out = { 0 };
	struct sieve_needs needs = { 0 };

	if (strchr(data, '\xfe') != NULL)
		return;
	for (data += *data != '\0'; *data != '\0';) {
		buf_adds(&text, fuzz_cut(&data, "$URL"));
		if (*data != '\0')
			buf_adds(&text, " https://me:\xfe@r.test/x?t=\xfe");
	}
	sieve_file(&out, buf_str(&text), syntax, rules, &needs);
	ENSURE(strchr(buf_str(&out), '\xfe') == NULL);
	fuzz_ensure_rules(&needs.hosts);
	strv_free(&needs.hosts);
	strv_free(&needs.certificates);
	buf_free(&text);
	buf_free(&out);
}
