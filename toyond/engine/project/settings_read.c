/* Reading a file of settings, as a person wrote it. */

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/spelling.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/project/settings.h"
#include "toyond/engine/servers/where.h"

#define ITEMS_MAX 256
#define SERVERS_MAX 16
#define NAME_MAX_LEN 32
#define TEXT_MAX (16 * KB)

struct reader {
	const struct settings_file *file;
	struct strv keys; /* that lead to the value being read */
	struct strv *remarks;
	char *mistake; /* the first */
};

/* Returns a new value in its plain form, or NULL if it says nothing. */
typedef json_t *read_fn(struct reader *, json_t *);

struct field {
	const char *key;
	read_fn *read;
};

static char *
located(const struct reader *r, const char *what)
{
	char *key = strv_join(&r->keys, ".");
	char *text = xasprintf("%s:%d: \"%s\" %s", r->file->name,
	    json_written_line(r->file->text, strv_list(&r->keys)), key, what);

	free(key);
	return text;
}

static json_t *wrong(struct reader *, const char *, ...) PRINTF_LIKE(2, 3);

static json_t *
wrong(struct reader *r, const char *format, ...)
{
	char *what;

	XFORMAT(&what, format);
	if (r->mistake == NULL)
		r->mistake = located(r, what);
	free(what);
	return NULL;
}

/* null stays, as it takes away what the file underneath has set. */
static void
read_member(struct reader *r, json_t *plain, const char *key, json_t *value,
    read_fn *read)
{
	strv_add(&r->keys, key);
	value = json_is_null(value) ? NULL : read(r, value);
	json_object_set_new(plain, key, value != NULL ? value : json_null());
	free(r->keys.v[--r->keys.n]);
	r->keys.v[r->keys.n] = NULL;
}

static void
point_out(struct reader *r, const char *key, const struct field *fields)
{
	size_t bar = spelling_tolerance(key) + 1;
	const char *meant = NULL;
	char *remark;

	for (const struct field *f = fields; f->key != NULL; f++) {
		size_t slips = strcasecmp(key, f->key) == 0 ?
		    0 :
		    spelling_slips(key, f->key);

		if (slips < bar) {
			meant = f->key;
			bar = slips;
		}
	}

	strv_add(&r->keys, key);
	if (meant != NULL)
		wrong(r, "is not a setting; did you mean \"%s\"?", meant);
	else if (r->remarks->n < ITEMS_MAX) {
		strv_add(r->remarks,
		    remark = located(r,
			"is not a setting, and has no effect; see "
			"toyon.json(5)"));
		free(remark);
	}
	free(r->keys.v[--r->keys.n]);
	r->keys.v[r->keys.n] = NULL;
}

static bool
is_comment(const char *key)
{
	return text_starts(key, "//") || strcmp(key, "$schema") == 0 ||
	    strcmp(key, "$comment") == 0;
}

static json_t *
read_fields(struct reader *r, json_t *object, const struct field *fields)
{
	const struct field *f;
	json_t *plain, *value;
	const char *key;

	if (!json_is_object(object))
		return wrong(r, "must be an object, such as { \"%s\": ... }",
		    fields->key);

	plain = json_object();
	json_object_foreach(object, key, value) {
		for (f = fields; f->key != NULL && strcmp(f->key, key) != 0;)
			f++;
		if (f->key != NULL)
			read_member(r, plain, key, value, f->read);
		else if (!is_comment(key))
			point_out(r, key, fields);
	}
	return plain;
}

/* One item may stand where a list goes. */
static json_t *
read_list(struct reader *r, json_t *list, read_fn *read)
{
	size_t count = json_is_array(list) ? json_array_size(list) : 1;
	json_t *plain;

	if (count > ITEMS_MAX)
		return wrong(r, "has more than %d items", ITEMS_MAX);

	plain = json_array();
	for (size_t i = 0; i < count; i++)
		json_array_append_new(plain,
		    read(r,
			json_is_array(list) ? json_array_get(list, i) : list));
	return plain;
}

static json_t *
read_text(struct reader *r, json_t *value)
{
	const char *text = json_string_value(value);

	if (text == NULL)
		return wrong(r, "must be text in double quotes");
	if (strlen(text) > TEXT_MAX)
		return wrong(r, "is longer than %zu KB", TEXT_MAX / KB);
	return text[strspn(text, " \t\r\n")] != '\0' ? json_incref(value) :
						       NULL;
}

static json_t *
read_texts(struct reader *r, json_t *value)
{
	return read_list(r, value, read_text);
}

static json_t *
read_confined(struct reader *r, json_t *value)
{
	if (json_object_get(value, "sandbox") != NULL)
		return wrong(r,
		    "always runs in the sandbox; only \"run\" and "
		    "\"afterLand\" take \"sandbox\"");
	return read_text(r, value);
}

static json_t *
read_steps(struct reader *r, json_t *value)
{
	return read_list(r, value, read_confined);
}

static json_t *
read_flag(struct reader *r, json_t *value)
{
	return json_is_boolean(value) ?
	    value :
	    wrong(r, "must be true or false, without quotes");
}

static json_t *
read_check(struct reader *r, json_t *value)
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
read_command(struct reader *r, json_t *value)
{
	static const struct field fields[] = { { "cmd", read_text },
		{ "sandbox", read_flag }, { NULL } };
	json_t *given, *plain;

	if (json_is_string(value))
		given = json_pack("{so*}", "cmd", read_text(r, value));
	else if (!json_is_object(value))
		return wrong(r,
		    "must be a command in double quotes, or "
		    "{ \"cmd\": ... }");
	else if (json_get_string(given = read_fields(r, value, fields),
		     "cmd") == NULL)
		wrong(r, "needs a \"cmd\"");

	plain = json_pack("{ss sb}", "cmd", json_get_string(given, "cmd"),
	    "sandbox", !json_is_false(json_object_get(given, "sandbox")));
	json_decref(given);
	return plain;
}

static json_t *
read_commands(struct reader *r, json_t *value)
{
	return read_list(r, value, read_command);
}

static const char *
last_key(const struct reader *r)
{
	return r->keys.v[r->keys.n - 1];
}

static json_t *
read_named(struct reader *r, json_t *object, size_t most, read_fn *read)
{
	json_t *plain, *value;
	const char *key;

	if (!json_is_object(object))
		return wrong(r, "must be an object: { \"NAME\": \"...\" }");
	if (json_object_size(object) > most)
		return wrong(r, "has more than %zu entries", most);

	plain = json_object();
	json_object_foreach(object, key, value)
		if (!is_comment(key))
			read_member(r, plain, key, value, read);
	return plain;
}

static json_t *
read_server(struct reader *r, json_t *value)
{
	if (!text_is_id(last_key(r)) || strlen(last_key(r)) > NAME_MAX_LEN)
		return wrong(r,
		    "needs a name of at most %d letters, digits, "
		    "dashes and underscores",
		    NAME_MAX_LEN);
	return read_command(r, value);
}

static json_t *
read_run(struct reader *r, json_t *value)
{
	if (json_is_string(value))
		return json_pack("{so*}", "web", read_command(r, value));
	return read_named(r, value, SERVERS_MAX, read_server);
}

static json_t *
read_variable(struct reader *r, json_t *value)
{
	const char *name = last_key(r), *why;
	char *text = rule_clean(RULE_ENV, name, &why);
	json_t *plain;

	if (text == NULL)
		return wrong(r, "cannot be the name of a variable");
	free(text);
	if (strcmp(name, "PATH") == 0 || strcmp(name, "HOME") == 0 ||
	    strcmp(name, "TOYON_WORKTREE") == 0 ||
	    strcmp(name, "TOYON_ROOT") == 0)
		return wrong(r,
		    "is set by Toyon; change it in the command "
		    "that needs another value");

	if (json_is_string(value) && json_string_length(value) <= TEXT_MAX)
		return json_incref(value);
	if (!json_is_integer(value) && !json_is_boolean(value))
		return read_text(r, value);
	plain = json_string(text = json_dumps(value, JSON_ENCODE_ANY));
	free(text);
	return plain;
}

static json_t *
read_env(struct reader *r, json_t *value)
{
	return read_named(r, value, ITEMS_MAX, read_variable);
}

static json_t *
read_choice(struct reader *r, json_t *value, const char *const *words)
{
	for (size_t i = 0; json_is_string(value) && words[i] != NULL; i++)
		if (strcmp(json_string_value(value), words[i]) == 0)
			return json_incref(value);
	return wrong(r, "must be \"%s\", \"%s\" or \"%s\"", words[0], words[1],
	    words[2]);
}

static json_t *
read_route(struct reader *r, json_t *value)
{
	return read_choice(r, value, ARGV("merge", "push", "pr"));
}

static json_t *
read_method(struct reader *r, json_t *value)
{
	return read_choice(r, value, ARGV("merge", "squash", "rebase"));
}

static json_t *
read_land(struct reader *r, json_t *value)
{
	static const struct field fields[] = { { "route", read_route },
		{ "method", read_method }, { NULL } };

	return read_fields(r, value, fields);
}

static json_t *
read_rule(struct reader *r, json_t *value)
{
	bool host = strcmp(last_key(r), "hosts") == 0;
	const char *text = json_string_value(value), *why;
	json_t *plain;
	char *clean;

	if (text == NULL)
		return read_text(r, value);
	if ((clean = rule_clean(host ? RULE_HOST : RULE_ENV, text, &why)) ==
	    NULL)
		return wrong(r, "cannot have \"%s\": %s", text, why);
	plain = json_string(clean);
	free(clean);
	return plain;
}

static json_t *
read_rules(struct reader *r, json_t *value)
{
	return read_list(r, value, read_rule);
}

static json_t *
read_allow(struct reader *r, json_t *value)
{
	static const struct field fields[] = { { "hosts", read_rules },
		{ "read", read_texts }, { "write", read_texts },
		{ "sockets", read_texts }, { "env", read_rules }, { NULL } };

	return read_fields(r, value, fields);
}

static const struct field top[] = {
	{ "setup", read_steps },
	{ "teardown", read_steps },
	{ "env", read_env },
	{ "run", read_run },
	{ "preview", read_text },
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
refuse_namesakes(struct reader *r, json_t *run)
{
	json_t *seen = json_object(), *value;
	const char *key, *other;

	json_object_foreach(run, key, value) {
		char *name = where_variable(key);

		if ((other = json_get_string(seen, name)) != NULL)
			wrong(r,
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
	struct reader r = { .file = file, .remarks = remarks };
	json_t *written, *read;
	const char *preview;

	if (json_is_blank(file->text))
		return NULL;
	written = json_load_written(file->text, strlen(file->text), file->name,
	    &r.mistake);
	if (written == NULL)
		return r.mistake;

	if (json_is_object(written)) {
		lay_over(plain, read = read_fields(&r, written, top), true);
		preview = json_get_string(read, "preview");
		strv_add(&r.keys, "preview");
		if (preview != NULL &&
		    json_object_get(json_object_get(plain, "run"), preview) ==
			NULL)
			wrong(&r, "is \"%s\", but \"run\" has no such entry",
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
