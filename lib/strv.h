/* A list that owns its strings and ends in NULL.  { 0 } is an empty one. */

#ifndef LIB_STRV_H
#define LIB_STRV_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/cdefs.h"

struct strv {
	char **v; /* NULL until something is added */
	size_t n;
};

/* Declares s, and sets it to each string in turn. */
#define STRV_FOREACH(s, list)                                 \
	for (const char *const *s##_at = strv_list(list), *s; \
	     ((s) = *s##_at) != NULL; s##_at++)

/* The list frees it. */
void strv_adopt(struct strv *, char *);

/* These add copies. */
void strv_add(struct strv *, const char *);
void strv_addf(struct strv *, const char *, ...) PRINTF_LIKE(2, 3);
void strv_add_once(struct strv *, const char *);

/* Adds each string of a list that ends in NULL, or is NULL. */
void strv_extend(struct strv *, const char *const *);

/* Adds the pieces of text between any of the separators, but no empty one. */
void strv_split(struct strv *, const char *text, const char *separators);

/* Treats the list as an environment: adds NAME=value, or replaces it. */
void strv_setenv(struct strv *, const char *name, const char *value);
const char *strv_getenv(const struct strv *, const char *name);

/* strv_setenv, for each NAME=value of another such list. */
void strv_mergeenv(struct strv *, const struct strv *more);

/* Returns whether the string was there. */
bool strv_remove(struct strv *, const char *);

bool strv_has(const struct strv *, const char *);
bool strv_equal(const struct strv *, const struct strv *);

/* By their bytes. */
void strv_sort(struct strv *);

/* The strings, never NULL.  The strv keeps them. */
const char *const *strv_list(const struct strv *);

/* The caller frees. */
char *strv_join(const struct strv *, const char *separator);

/* Leaves an empty list. */
void strv_free(struct strv *);

#endif
