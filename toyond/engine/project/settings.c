/* A project's settings, once they have been read and approved. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/project/settings.h"

const char *const settings_routes[] = { "merge", "push", "pr", NULL };
const char *const settings_methods[] = { "merge", "squash", "rebase", NULL };

const char *
settings_allow_key(enum rule_kind kind)
{
	static const char *const keys[RULE_KINDS] = { [RULE_HOST] = "hosts",
		[RULE_READ] = "read",
		[RULE_WRITE] = "write",
		[RULE_SOCKET] = "sockets",
		[RULE_ENV] = "env" };

	return keys[kind];
}

static void
add_command(struct setting_commands *all, const char *name, const json_t *plain)
{
	const char *cmd = json_get_string(plain, "cmd");

	if (cmd == NULL)
		return;
	all->list = xreallocarray(all->list, all->count + 1,
	    sizeof(*all->list));
	all->list[all->count++] = (struct setting_command){
		name != NULL ? xstrdup(name) : NULL, xstrdup(cmd),
		json_is_false(json_object_get(plain, "sandbox")),
		json_is_true(json_object_get(plain, "restart"))
	};
}

/* The first is the usual one. */
static int
choice(const json_t *land, const char *key, const char *const *words)
{
	const char *word = json_get_string(land, key);

	for (int i = 0; word != NULL && words[i] != NULL; i++)
		if (strcmp(word, words[i]) == 0)
			return i;
	return 0;
}

static const char *
preview_name(const struct settings *s, const json_t *plain)
{
	const json_t *run = json_object_get(plain, "run");
	const char *named = json_get_string(plain, "preview");

	if (s->run.count == 0)
		return NULL;
	if (named != NULL && json_object_get(run, named) != NULL)
		return named;
	return json_object_get(run, "web") != NULL ? "web" :
						     s->run.list[0].name;
}

static void
take_rules(struct rules *rules, const json_t *allow)
{
	for (int kind = 0; kind < RULE_KINDS; kind++)
		if (settings_allow_key(kind) != NULL)
			json_to_strv(json_object_get(allow,
					 settings_allow_key(kind)),
			    &rules->of[kind]);
}

void
settings_from_json(struct settings *s, const json_t *plain)
{
	const json_t *land = json_object_get(plain, "land");
	const char *name;
	json_t *value;
	size_t i;

	json_to_strv(json_object_get(plain, "setup"), &s->setup);
	json_to_strv(json_object_get(plain, "teardown"), &s->teardown);
	json_object_foreach(json_object_get(plain, "env"), name, value)
		if (json_is_string(value))
			strv_setenv(&s->env, name, json_string_value(value));
	json_object_foreach(json_object_get(plain, "run"), name, value)
		add_command(&s->run, name, value);
	json_array_foreach(json_object_get(plain, "afterLand"), i, value)
		add_command(&s->after_land, NULL, value);

	xstrset(&s->preview, preview_name(s, plain));
	xstrset(&s->check, json_get_string(plain, "check"));
	s->route = choice(land, "route", settings_routes);
	s->method = choice(land, "method", settings_methods);
	take_rules(&s->allow, json_object_get(plain, "allow"));
}

/* The value of the $NAME or ${NAME} that text starts with, and its length. */
static const char *
variable_at(const char *text, const struct strv *env, size_t *len)
{
	bool braced = text[1] == '{';
	const char *start = text + 1 + braced, *end = start, *value;
	char *name;

	while (isalnum((unsigned char)*end) || *end == '_')
		end++;
	if (end == start || (braced && *end != '}'))
		return NULL;

	name = xstrndup(start, (size_t)(end - start));
	if ((value = strv_getenv(env, name)) == NULL &&
	    strcmp(name, "HOME") == 0)
		value = home_user();
	free(name);
	*len = (size_t)(end - text) + braced;
	return value;
}

/* What is no variable stays, as a password may hold a dollar sign. */
static char *
expand(const char *text, const struct strv *env)
{
	struct buf out = { 0 };
	const char *value;
	size_t len;

	while (*text != '\0') {
		if (*text == '$' && out.len < 32 * KB &&
		    (value = variable_at(text, env, &len)) != NULL) {
			buf_adds(&out, value);
			text += len;
		} else
			buf_add(&out, text++, 1);
	}
	return buf_take(&out);
}

void
settings_add_env(const struct settings *s, struct strv *env)
{
	STRV_FOREACH(entry, &s->env) {
		char *name = xstrndup(entry, strcspn(entry, "="));
		char *value = expand(entry + strlen(name) + 1, env);

		strv_setenv(env, name, value);
		free(value);
		free(name);
	}
}

const char *
settings_venv(const struct settings *s)
{
	STRV_FOREACH(command, &s->setup) {
		if (strstr(command, "cd ") != NULL)
			continue;
		if (text_has_any(command, ARGV(" .venv", "uv sync")))
			return ".venv";
		if (strstr(command, "venv venv") != NULL)
			return "venv";
	}
	if (strv_getenv(&s->env, "POETRY_VIRTUALENVS_IN_PROJECT") != NULL ||
	    strv_getenv(&s->env, "PIPENV_VENV_IN_PROJECT") != NULL)
		return ".venv";
	return NULL;
}

static void
free_commands(struct setting_commands *all)
{
	for (size_t i = 0; i < all->count; i++) {
		free(all->list[i].name);
		free(all->list[i].cmd);
	}
	free(all->list);
}

void
settings_free(struct settings *s)
{
	strv_free(&s->setup);
	strv_free(&s->teardown);
	strv_free(&s->env);
	free_commands(&s->run);
	free(s->preview);
	free(s->check);
	free_commands(&s->after_land);
	rules_free(&s->allow);
	*s = (struct settings){ 0 };
}
