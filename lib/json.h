/* What Toyon adds to jansson. */

#ifndef LIB_JSON_H
#define LIB_JSON_H

#include <jansson.h>

#include "lib/strv.h"

/* A new string from any bytes, or a null from NULL.  Never fails. */
json_t *json_text(const char *);

/* A new array of such strings. */
json_t *json_texts(const struct strv *);

/* The string under key, or NULL.  The object keeps it. */
const char *json_get_string(const json_t *object, const char *key);

/* The integer under key, or 0; and whether true is there. */
json_int_t json_get_integer(const json_t *object, const char *key);
bool json_get_flag(const json_t *object, const char *key);

/* Adds an array's strings to the list; false if it is anything else. */
bool json_to_strv(const json_t *array, struct strv *);

/* JSON_TRUE stands for either boolean.  A list of these ends in a NULL key. */
struct json_shape {
	const char *key;
	json_type type;
};

/* Whether each key is absent, null, or of its type. */
bool json_has_shape(const json_t *object, const struct json_shape *);

/* Whether a file that a person wrote has only spaces and comments. */
bool json_is_blank(const char *text);

/*
 * Parses a file that a person wrote: a byte order mark, comments and trailing
 * commas are fine, a repeated key is not.  On failure returns NULL and sets
 * *error, which the caller frees, to "NAME:LINE: what is wrong".
 */
json_t *json_load_written(const char *text, size_t len, const char *name,
    char **error);

/*
 * The line of such a file on which the last of these keys stands, each within
 * the one before.  The list ends in NULL.  1 if there is no such key.
 */
int json_written_line(const char *text, const char *const *keys);

#endif
