/* Reading a file of settings, as a person wrote it. */

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/project/schema.h"
#include "toyond/engine/project/settings.h"
#include "toyond/engine/servers/where.h"

#define SERVERS_MAX 16
#define NAME_MAX_LEN 32

static json_t *
read_texts(struct schema *r, json_t *value)
{
	return schema_list(r, value, schema_text);
}

static json_t *
read_confined(struct schema *r, json_t *value)
{
	if (json_object_get(value, "sandbox") != NULL)
		return schema_wrong(r,
		    "always runs in the sandbox; only \"run\" and "
		    "\"afterLand\" take \"sandbox\"");
	return schema_text(r, value);
}

static json_t *
read_steps(struct schema *r, json_t *value)
{
	return schema_list(r, value, read_confined);
}

static json_t *
read_check(struct schema *r, json_t *value)
{
	json_t *lines = read_steps(r, value), *plain = NULL;
	struct strv all = { 0 };
	char *joined;

	json_to_strv(lines, &all);
	joined = strv_join(&all, "\n) && (");
	if (all.n > 0)
		plain = json_sprintf(all.n > 1 ? "(%s\n)" : "%s", joined);
	free(joined);
	strv_free(&all);
	json_decref(lines);
	return plain;
}

static json_t *
read_command(struct schema *r, json_t *value)
{
	static const struct schema_field fields[] = { { "cmd", schema_text },
		{ "sandbox", schema_flag }, { "restart", schema_flag },
		{ NULL } };
	json_t *given, *plain;

	if (json_is_string(value))
		given = json_pack("{so*}", "cmd", schema_text(r, value));
	else if (!json_is_object(value))
		return schema_wrong(r,
		    "must be a command in double quotes, or "
		    "{ \"cmd\": ... }");
	else if (json_get_string(given = schema_fields(r, value, fields),
		     "cmd") == NULL)
		schema_wrong(r, "needs a \"cmd\"");

	plain = json_pack("{ss sb}", "cmd", json_get_string(given, "cmd"),
	    "sandbox", !json_is_false(json_object_get(given, "sandbox")));
	if (json_is_true(json_object_get(given, "restart")))
		json_object_set_new(plain, "restart", json_true());
	json_decref(given);
	return plain;
}

static json_t *
read_commands(struct schema *r, json_t *value)
{
	return schema_list(r, value, read_command);
}

static json_t *
read_server(struct schema *r, json_t *value)
{
	if (!text_is_id(schema_key(r)) || strlen(schema_key(r)) > NAME_MAX_LEN)
		return schema_wrong(r,
		    "needs a name of at most %d letters, digits, "
		    "dashes and underscores",
		    NAME_MAX_LEN);
	return read_command(r, value);
}

static json_t *
read_run(struct schema *r, json_t *value)
{
	if (json_is_string(value))
		return json_pack("{so*}", "web", read_command(r, value));
	return schema_named(r, value, SERVERS_MAX, read_server);
}

static json_t *
read_variable(struct schema *r, json_t *value)
{
	const char *name = schema_key(r), *why;
	char *text = rule_clean(RULE_ENV, name, &why);
	json_t *plain;

	if (text == NULL)
		return schema_wrong(r, "cannot be the name of a variable");
	free(text);
	if (strcmp(name, "PATH") == 0 || strcmp(name, "HOME") == 0 ||
	    strcmp(name, "TOYON_WORKTREE") == 0 ||
	    strcmp(name, "TOYON_ROOT") == 0)
		return schema_wrong(r,
		    "is set by Toyon; change it in the command "
		    "that needs another value");

	if (json_is_string(value) &&
	    json_string_length(value) <= SCHEMA_TEXT_MAX)
		return json_incref(value);
	if (!json_is_integer(value) && !json_is_boolean(value))
		return schema_text(r, value);
	plain = json_string(text = json_dumps(value, JSON_ENCODE_ANY));
	free(text);
	return plain;
}

static json_t *
read_env(struct schema *r, json_t *value)
{
	return schema_named(r, value, SCHEMA_ITEMS_MAX, read_variable);
}

static json_t *
read_route(struct schema *r, json_t *value)
{
	return schema_choice(r, value, settings_routes);
}

static json_t *
read_method(struct schema *r, json_t *value)
{
	return schema_choice(r, value, settings_methods);
}

static json_t *
read_land(struct schema *r, json_t *value)
{
	static const struct schema_field fields[] = { { "route", read_route },
		{ "method", read_method }, { NULL } };

	return schema_fields(r, value, fields);
}

static json_t *
read_rule(struct schema *r, json_t *value)
{
	bool host = strcmp(schema_key(r), "hosts") == 0;
	const char *text = json_string_value(value), *why;
	json_t *plain;
	char *clean;

	if (text == NULL)
		return schema_text(r, value);
	if ((clean = rule_clean(host ? RULE_HOST : RULE_ENV, text, &why)) ==
	    NULL)
		return schema_wrong(r, "cannot have \"%s\": %s", text, why);
	plain = json_string(clean);
	free(clean);
	return plain;
}

static json_t *
read_rules(struct schema *r, json_t *value)
{
	return schema_list(r, value, read_rule);
}

static json_t *
read_allow(struct schema *r, json_t *value)
{
	static const struct schema_field fields[] = { { "hosts", read_rules },
		{ "read", read_texts }, { "write", read_texts },
		{ "sockets", read_texts }, { "env", read_rules }, { NULL } };

	return schema_fields(r, value, fields);
}

static const struct schema_field top[] = {
	{ "setup", read_steps },
	{ "teardown", read_steps },
	{ "env", read_env },
	{ "run", read_run },
	{ "preview", schema_text },
	{ "check", read_check },
	{ "land", read_land },
	{ "afterLand", read_commands },
	{ "allow", read_allow },
	{ NULL },
};

/* Objects at the top are joined key by key; all else is replaced whole. */
static void
lay_over(json_t *under, json_t *over, bool join)
{
	const char *key;
	json_t *value;

	json_object_foreach(over, key, value) {
		if (json_is_null(value))
			json_object_del(under, key);
		else if (join && json_is_object(value)) {
			if (json_object_get(under, key) == NULL)
				json_object_set_new(under, key, json_object());
			lay_over(json_object_get(under, key), value, false);
		} else
			json_object_set(under, key, value);
	}
}

/* Such servers would have one address, and one set of variables. */
static void
refuse_namesakes(struct schema *r, json_t *run)
{
	json_t *seen = json_object(), *value;
	const char *key, *other;

	json_object_foreach(run, key, value) {
		char *name = where_variable(key);

		if ((other = json_get_string(seen, name)) != NULL)
			schema_wrong(r,
			    "has both \"%s\" and \"%s\", which would share "
			    "%s_URL; rename one",
			    other, key, name);
		json_object_set_new(seen, name, json_string(key));
		free(name);
	}
	json_decref(seen);
}

char *
settings_read(json_t *plain, const struct settings_file *file,
    struct strv *remarks)
{
	struct schema r = { file->name, file->text, remarks };
	json_t *written, *read;
	const char *preview;

	if (json_is_blank(file->text))
		return NULL;
	written = json_load_written(file->text, strlen(file->text), file->name,
	    &r.mistake);
	if (written == NULL)
		return r.mistake;

	if (json_is_object(written)) {
		lay_over(plain, read = schema_fields(&r, written, top), true);
		preview = json_get_string(read, "preview");
		strv_add(&r.keys, "preview");
		if (preview != NULL &&
		    json_object_get(json_object_get(plain, "run"), preview) ==
			NULL)
			schema_wrong(&r,
			    "is \"%s\", but \"run\" has no such entry",
			    preview);
		xstrset(&r.keys.v[0], "run");
		refuse_namesakes(&r, json_object_get(plain, "run"));
		json_decref(read);
	} else
		r.mistake = xasprintf("%s:1: the settings must be one object, "
				      "from { to }",
		    file->name);

	json_decref(written);
	strv_free(&r.keys);
	return r.mistake;
}
