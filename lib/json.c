/* What Toyon adds to jansson. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/json.h"
#include "lib/text.h"
#include "lib/xmalloc.h"

json_t *
json_text(const char *s)
{
	json_t *value;
	char *repaired;

	if (s == NULL)
		return json_null();
	if ((value = json_string(s)) != NULL)
		return value;

	repaired = text_repair(s, strlen(s));
	value = json_string(repaired);
	free(repaired);
	return value;
}

json_t *
json_texts(const struct strv *list)
{
	json_t *array = json_array();

	STRV_FOREACH(s, list)
		json_array_append_new(array, json_text(s));
	return array;
}

const char *
json_get_string(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

json_int_t
json_get_integer(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

bool
json_get_flag(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

bool
json_to_strv(const json_t *array, struct strv *list)
{
	json_t *item;
	size_t i;

	json_array_foreach(array, i, item) {
		if (!json_is_string(item))
			return false;
		strv_add(list, json_string_value(item));
	}
	return json_is_array(array);
}

bool
json_has_shape(const json_t *object, const struct json_shape *shape)
{
	for (; shape->key != NULL; shape++) {
		const json_t *value = json_object_get(object, shape->key);

		if (value != NULL && !json_is_null(value) &&
		    (json_is_false(value) ? JSON_TRUE : json_typeof(value)) !=
			shape->type)
			return false;
	}
	return true;
}

/* Where the comment at s ends, or s if none starts there or it never ends. */
static char *
comment_end(char *s)
{
	char *end;

	if (text_starts(s, "//"))
		return s + strcspn(s, "\r\n");
	if (text_starts(s, "/*") && (end = strstr(s + 2, "*/")) != NULL)
		return end + 2;
	return s;
}

static char *
string_end(char *s)
{
	for (s++; *s != '\0' && *s != '"'; s++)
		if (*s == '\\' && s[1] != '\0')
			s++;
	return *s == '"' ? s + 1 : s;
}

/* Turns what JSON forbids into spaces, so that line numbers stay right. */
static void
blank_extras(char *s)
{
	char *comma = NULL, *end;

	memset(s, ' ', (size_t)(text_after_bom(s) - s));

	while (*s != '\0') {
		if ((end = comment_end(s)) != s) {
			for (; s < end; s++)
				*s = *s == '\n' ? '\n' : ' ';
		} else if (isspace((unsigned char)*s))
			s++;
		else {
			if (comma != NULL && (*s == '}' || *s == ']'))
				*comma = ' ';
			comma = *s == ',' ? s : NULL;
			s = *s == '"' ? string_end(s) : s + 1;
		}
	}
}

bool
json_is_blank(const char *text)
{
	char *copy = xstrdup(text);
	bool blank;

	blank_extras(copy);
	blank = copy[strspn(copy, " \t\r\n")] == '\0';
	free(copy);
	return blank;
}

json_t *
json_load_written(const char *text, size_t len, const char *name, char **error)
{
	struct buf copy = { 0 };
	json_error_t why;
	json_t *value;

	if (memchr(text, '\0', len) != NULL) {
		*error = xasprintf("%s:1: not UTF-8 text; save it as UTF-8",
		    name);
		return NULL;
	}

	buf_add(&copy, text, len);
	blank_extras(copy.data);
	value = json_loadb(copy.data, copy.len, JSON_REJECT_DUPLICATES, &why);
	buf_free(&copy);

	if (value == NULL)
		*error = xasprintf("%s:%d: %s", name, why.line, why.text);
	return value;
}

static bool
is_key(const char *start, const char *end, const char *key)
{
	json_t *name = json_loadb(start, (size_t)(end - start), JSON_DECODE_ANY,
	    NULL);
	bool is = end[strspn(end, " \t\r\n")] == ':' && name != NULL &&
	    strcmp(json_string_value(name), key) == 0;

	json_decref(name);
	return is;
}

int
json_written_line(const char *text, const char *const *keys)
{
	char *copy = xstrdup(text), *end;
	int line = 1, found = 1, depth = 0, matched = 0;

	blank_extras(copy);
	for (char *s = copy; *s != '\0' && keys[matched] != NULL; s = end) {
		end = *s == '"' ? string_end(s) : s + 1;
		line += *s == '\n';
		depth += (*s == '{') - (*s == '}');
		if (*s == '"' && depth == matched + 1 &&
		    is_key(s, end, keys[matched])) {
			found = line;
			matched++;
		}
	}
	free(copy);
	return found;
}
