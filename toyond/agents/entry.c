/* One entry of agents.json. */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/home.h"
#include "lib/terms/host.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/agents/entry.h"

/* No shell reads these words, so ~/ is ours to expand.  The caller frees. */
static char *
expand(const char *word)
{
	if (text_starts(word, "~/"))
		return xasprintf("%s%s", home_user(), word + 1);
	return xstrdup(word);
}

static char *
add_name(struct agent *agent, const char *name)
{
	xstrset(&agent->name, name);
	return NULL;
}

static char *
add_argument(struct agent *agent, const char *word)
{
	char *expanded = expand(word);

	strv_add(&agent->argv, expanded);
	free(expanded);
	return NULL;
}

static char *
add_path(struct agent *agent, const char *word)
{
	char *path = expand(word), *joined, *wrong = NULL;
	struct strv parts = { 0 };

	strv_split(&parts, path, "/");
	while (strv_remove(&parts, "."))
		continue;
	joined = strv_join(&parts, "/");

	if (path[0] != '/' || strv_has(&parts, ".."))
		wrong = xasprintf("\"%s\" must start with / or ~/ and have "
				  "no .. in it",
		    word);
	else
		strv_addf(&agent->read, "/%s", joined);

	strv_free(&parts);
	free(joined);
	free(path);
	return wrong;
}

static char *
add_command(struct agent *agent, const char *word)
{
	if (word[0] == '\0')
		return xstrdup("it is empty");

	agent->has_command = true;
	add_argument(agent, word);
	return strchr(word, '/') != NULL ? add_path(agent, word) : NULL;
}

static char *
add_host(struct agent *agent, const char *word)
{
	const char *why;
	char *rule = host_rule_clean(word, &why);

	if (rule == NULL)
		return xasprintf("\"%s\": %s", word, why);
	strv_add_once(&agent->hosts, rule);
	free(rule);
	return NULL;
}

static char *
add_variable(struct agent *agent, const char *name, const char *value)
{
	char *made;

	if (name[0] == '\0' || strchr(name, '=') != NULL)
		return xasprintf("\"%s\" cannot name a variable", name);
	if (value == NULL)
		return xasprintf("put the value of %s in quotes", name);

	if (text_ends(name, "BASE_URL") && value[0] != '\0') {
		if ((made = host_rule_of_url(value)) == NULL)
			return xasprintf("%s must be an http or https URL",
			    name);
		strv_add_once(&agent->hosts, made);
		free(made);
	}

	made = expand(value);
	strv_setenv(&agent->env, name, made);
	free(made);
	return NULL;
}

/* In the order in which they are read: the command goes before its args. */
static const struct key {
	const char *name;
	enum {
		ONE_WORD,
		WORDS,
		VARIABLES
	} shape;
	char *(*add)(struct agent *, const char *word);
} keys[] = {
	{ "name", ONE_WORD, add_name },
	{ "command", ONE_WORD, add_command },
	{ "args", WORDS, add_argument },
	{ "env", VARIABLES, NULL },
	{ "read", WORDS, add_path },
	{ "hosts", WORDS, add_host },
};

static char *
read_variables(struct agent *agent, json_t *object)
{
	const char *name;
	json_t *value;
	char *wrong;

	if (!json_is_object(object))
		return xstrdup("it must look like {\"NAME\": \"value\"}");
	json_object_foreach(object, name, value) {
		wrong = add_variable(agent, name, json_string_value(value));
		if (wrong != NULL)
			return wrong;
	}
	return NULL;
}

static char *
read_key(struct agent *agent, const struct key *key, json_t *value)
{
	struct strv words = { 0 };
	char *wrong = NULL;

	if (key->shape == VARIABLES)
		return read_variables(agent, value);
	if (json_is_string(value))
		return key->add(agent, json_string_value(value));
	if (key->shape == ONE_WORD)
		return xstrdup("it must be a string");

	if (!json_to_strv(value, &words))
		wrong = xstrdup("it must be a list of strings");
	for (size_t i = 0; i < words.n && wrong == NULL; i++)
		wrong = key->add(agent, words.v[i]);
	strv_free(&words);
	return wrong;
}

static char *
find_unknown_key(json_t *entry)
{
	struct strv known = { 0 };
	char *wrong = NULL, *list;
	const char *name;
	json_t *value;

	for (size_t i = 0; i < nitems(keys); i++)
		strv_add(&known, keys[i].name);
	list = strv_join(&known, ", ");

	json_object_foreach(entry, name, value)
		if (wrong == NULL && !strv_has(&known, name))
			wrong = xasprintf("unknown key \"%s\"; the keys are %s",
			    name, list);
	free(list);
	strv_free(&known);
	return wrong;
}

char *
entry_read(struct agent *agent, json_t *entry)
{
	char *wrong, *message;

	if (!json_is_object(entry))
		return xstrdup("it must look like {\"command\": \"...\"}");
	if ((wrong = find_unknown_key(entry)) != NULL)
		return wrong;

	for (size_t i = 0; i < nitems(keys); i++) {
		json_t *value = json_object_get(entry, keys[i].name);

		if (value == NULL ||
		    (wrong = read_key(agent, &keys[i], value)) == NULL)
			continue;
		message = xasprintf("%s: %s", keys[i].name, wrong);
		free(wrong);
		return message;
	}
	return NULL;
}
