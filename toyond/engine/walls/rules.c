/* What the user has allowed. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/terms/host.h"
#include "lib/xmalloc.h"
#include "toyond/engine/walls/rules.h"

#define VARIABLE_MAX 256

static bool
is_variable(const char *name)
{
	for (const char *c = name; *c != '\0'; c++)
		if (!isalnum((unsigned char)*c) && *c != '_')
			return false;
	return *name != '\0' && !isdigit((unsigned char)*name) &&
	    strlen(name) <= VARIABLE_MAX;
}

char *
rule_clean(enum rule_kind kind, const char *value, const char **why)
{
	if (kind == RULE_HOST || kind == RULE_MUTE)
		return host_rule_clean(value, why);

	if (kind == RULE_ENV) {
		*why =
		    "give a variable's name alone; the value is the daemon's";
		return is_variable(value) ? xstrdup(value) : NULL;
	}

	*why = "give an absolute path";
	return path_is_clean(value) ? xstrdup(value) : NULL;
}

json_t *
rules_to_json(const struct rules *rules)
{
	json_t *object = json_object();

	for (int kind = 0; kind < RULE_KINDS; kind++)
		if (rules->of[kind].n > 0)
			json_object_set_new(object, rule_kind_name(kind),
			    json_texts(&rules->of[kind]));
	return object;
}

static bool
all_clean(const struct strv *values, enum rule_kind kind)
{
	STRV_FOREACH(value, values) {
		const char *why;
		char *clean = rule_clean(kind, value, &why);
		bool same = clean != NULL && strcmp(clean, value) == 0;

		free(clean);
		if (!same)
			return false;
	}
	return true;
}

bool
rules_from_json(struct rules *rules, const json_t *object)
{
	for (int kind = 0; kind < RULE_KINDS; kind++) {
		const json_t *list = json_object_get(object,
		    rule_kind_name(kind));

		if (list != NULL &&
		    (!json_to_strv(list, &rules->of[kind]) ||
			!all_clean(&rules->of[kind], kind))) {
			rules_free(rules);
			return false;
		}
	}
	return json_is_object(object);
}

void
rules_free(struct rules *rules)
{
	for (int kind = 0; kind < RULE_KINDS; kind++)
		strv_free(&rules->of[kind]);
}
