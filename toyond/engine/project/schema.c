/* Checking JSON that a person wrote, and naming the place of a mistake. */

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/spelling.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/project/schema.h"

static char *
located(const struct schema *r, const char *what)
{
	char *key = strv_join(&r->keys, ".");
	char *text = xasprintf("%s:%d: \"%s\" %s", r->name,
	    json_written_line(r->text, strv_list(&r->keys)), key, what);

	free(key);
	return text;
}

json_t *
schema_wrong(struct schema *r, const char *format, ...)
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
read_member(struct schema *r, json_t *plain, const char *key, json_t *value,
    schema_fn *read)
{
	strv_add(&r->keys, key);
	value = json_is_null(value) ? NULL : read(r, value);
	json_object_set_new(plain, key, value != NULL ? value : json_null());
	free(r->keys.v[--r->keys.n]);
	r->keys.v[r->keys.n] = NULL;
}

static void
point_out(struct schema *r, const char *key, const struct schema_field *fields)
{
	size_t bar = spelling_tolerance(key) + 1;
	const char *meant = NULL;
	char *remark;

	for (const struct schema_field *f = fields; f->key != NULL; f++) {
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
		schema_wrong(r, "is not a setting; did you mean \"%s\"?",
		    meant);
	else if (r->remarks->n < SCHEMA_ITEMS_MAX) {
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

json_t *
schema_fields(struct schema *r, json_t *object,
    const struct schema_field *fields)
{
	const struct schema_field *f;
	json_t *plain, *value;
	const char *key;

	if (!json_is_object(object))
		return schema_wrong(r,
		    "must be an object, such as { \"%s\": ... }", fields->key);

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

json_t *
schema_list(struct schema *r, json_t *list, schema_fn *read)
{
	size_t count = json_is_array(list) ? json_array_size(list) : 1;
	json_t *plain;

	if (count > SCHEMA_ITEMS_MAX)
		return schema_wrong(r, "has more than %d items",
		    SCHEMA_ITEMS_MAX);

	plain = json_array();
	for (size_t i = 0; i < count; i++)
		json_array_append_new(plain,
		    read(r,
			json_is_array(list) ? json_array_get(list, i) : list));
	return plain;
}

json_t *
schema_text(struct schema *r, json_t *value)
{
	const char *text = json_string_value(value);

	if (text == NULL)
		return schema_wrong(r, "must be text in double quotes");
	if (strlen(text) > SCHEMA_TEXT_MAX)
		return schema_wrong(r, "is longer than %zu KB",
		    SCHEMA_TEXT_MAX / KB);
	return text[strspn(text, " \t\r\n")] != '\0' ? json_incref(value) :
						       NULL;
}

json_t *
schema_flag(struct schema *r, json_t *value)
{
	return json_is_boolean(value) ?
	    value :
	    schema_wrong(r, "must be true or false, without quotes");
}

const char *
schema_key(const struct schema *r)
{
	return r->keys.v[r->keys.n - 1];
}

json_t *
schema_named(struct schema *r, json_t *object, size_t most, schema_fn *read)
{
	json_t *plain, *value;
	const char *key;

	if (!json_is_object(object))
		return schema_wrong(r,
		    "must be an object: { \"NAME\": \"...\" }");
	if (json_object_size(object) > most)
		return schema_wrong(r, "has more than %zu entries", most);

	plain = json_object();
	json_object_foreach(object, key, value)
		if (!is_comment(key))
			read_member(r, plain, key, value, read);
	return plain;
}

json_t *
schema_choice(struct schema *r, json_t *value, const char *const *words)
{
	for (size_t i = 0; json_is_string(value) && words[i] != NULL; i++)
		if (strcmp(json_string_value(value), words[i]) == 0)
			return json_incref(value);
	return schema_wrong(r, "must be \"%s\", \"%s\" or \"%s\"", words[0],
	    words[1], words[2]);
}
