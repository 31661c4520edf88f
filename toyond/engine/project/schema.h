/* Checking JSON that a person wrote, and naming the place of a mistake. */

#ifndef ENGINE_SCHEMA_H
#define ENGINE_SCHEMA_H

#include "lib/json.h"

#define SCHEMA_ITEMS_MAX 256
#define SCHEMA_TEXT_MAX (16 * KB)

/* A file that is being read.  The caller frees keys and mistake. */
struct schema {
	const char *name;
	const char *text;
	struct strv *remarks; /* on keys that mean nothing */
	struct strv keys;     /* that lead to the value being read */
	char *mistake;	      /* the first */
};

/* Returns a new value in its plain form, or NULL if it says nothing. */
typedef json_t *schema_fn(struct schema *, json_t *);

/* A list of these ends in a NULL key. */
struct schema_field {
	const char *key;
	schema_fn *read;
};

/* Notes a mistake in the value being read, and returns NULL. */
json_t *schema_wrong(struct schema *, const char *, ...) PRINTF_LIKE(2, 3);

/* The key of that value. */
const char *schema_key(const struct schema *);

schema_fn schema_text, schema_flag;

/* One of three words. */
json_t *schema_choice(struct schema *, json_t *, const char *const *words);

/* One item may stand where a list goes. */
json_t *schema_list(struct schema *, json_t *, schema_fn *);

/* An object with these keys, or with so many of any name. */
json_t *schema_fields(struct schema *, json_t *, const struct schema_field *);
json_t *schema_named(struct schema *, json_t *, size_t most, schema_fn *);

#endif
