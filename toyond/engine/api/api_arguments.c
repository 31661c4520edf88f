/* Reading a request's arguments. */

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/api_table.h"

/* More than any name or path, and less than a program's argument may be. */
#define TEXT_MAX (32 * KB)

static bool
is_list(const json_t *value)
{
	struct strv strings = { 0 };
	bool fine = json_to_strv(value, &strings);

	strv_free(&strings);
	return fine;
}

/* A query has only strings, so it spells flags and numbers out. */
static json_t *
convert(json_t *value, enum kind kind)
{
	const char *s = json_string_value(value), *wrong = "";
	long long number = 0;

	if (kind == TEXT)
		return s != NULL ? json_incref(value) : NULL;

	if (kind == LIST)
		return is_list(value) ? json_incref(value) : NULL;

	if (kind == FLAG && s == NULL)
		return json_is_boolean(value) ? value : NULL;
	if (kind == FLAG && (strcmp(s, "false") == 0 || strcmp(s, "0") == 0))
		return json_false();
	if (kind == FLAG)
		return *s == '\0' || strcmp(s, "true") == 0 ||
			strcmp(s, "1") == 0 ?
		    json_true() :
		    NULL;

	if (json_is_integer(value) && json_integer_value(value) >= 0)
		return json_incref(value);
	if (s != NULL)
		number = strtonum(s, 0, LLONG_MAX, &wrong);
	return wrong == NULL ? json_integer(number) : NULL;
}

/* What a person writes at length has its bound from the operation. */
static bool
is_too_long(const char *name, const json_t *value)
{
	return json_string_length(value) > TEXT_MAX &&
	    strcmp(name, "text") != 0 && strcmp(name, "message") != 0;
}

/* Moves the parameters from given to the call.  Returns NULL, or the fault. */
static char *
take_parameters(struct api_call *call, json_t *given)
{
	static const char *const kinds[] = { "a string", "true or false",
		"a whole number, not below 0", "an array of strings" };

	for (const struct parameter *p = call->operation->parameters;
	     p->name != NULL; p++) {
		json_t *value = json_object_get(given, p->name);

		if (value == NULL || json_is_null(value)) {
			if (p->required)
				return xasprintf("\"%s\" is missing", p->name);
		} else if (is_too_long(p->name, value))
			return xasprintf("\"%s\" holds at most %zu KB", p->name,
			    TEXT_MAX / KB);
		else if ((value = convert(value, p->kind)) == NULL)
			return xasprintf("\"%s\" must be %s", p->name,
			    kinds[p->kind]);
		else if (p->required && json_string_length(value) == 0) {
			json_decref(value);
			return xasprintf("\"%s\" is empty", p->name);
		} else
			json_object_set_new(call->args, p->name, value);
		json_object_del(given, p->name);
	}

	if (json_object_size(given) == 0)
		return NULL;
	return xasprintf("%s %s takes no \"%s\"; see toyon-api(7)",
	    call->operation->method, call->operation->path,
	    json_object_iter_key(json_object_iter(given)));
}

unsigned
api_arguments(struct api_call *call, const struct strv *query, const char *body,
    size_t len, char **why)
{
	json_error_t error;
	json_t *given = len == 0 ?
	    json_object() :
	    json_loadb(body, len, JSON_REJECT_DUPLICATES, &error);

	if (given == NULL)
		*why = xasprintf("the body is not JSON: %s", error.text);
	else if (!json_is_object(given))
		*why = xstrdup("the body must be a JSON object");
	else {
		for (size_t i = 0; i < query->n; i += 2)
			json_object_set_new_nocheck(given, query->v[i],
			    json_text(query->v[i + 1]));
		*why = take_parameters(call, given);
	}
	json_decref(given);
	return *why != NULL ? 400 : 0;
}

const char *
api_text(const struct task *t, const char *name)
{
	const char *text = json_get_string(t->args, name);

	return text != NULL && *text != '\0' ? text : NULL;
}

bool
api_flag(const struct task *t, const char *name)
{
	return json_get_flag(t->args, name);
}

json_int_t
api_number(const struct task *t, const char *name, json_int_t usual)
{
	const json_t *value = json_object_get(t->args, name);

	return value != NULL ? json_integer_value(value) : usual;
}
