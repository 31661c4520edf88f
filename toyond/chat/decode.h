/* Reading JSON as agents write it. */

#ifndef TOYOND_CHAT_DECODE_H
#define TOYOND_CHAT_DECODE_H

#include "lib/json.h"

/*
 * Parses one line, with U+FFFD for each NUL, lone surrogate and byte that is
 * not UTF-8, so every string in it is a C string.  NULL if it is not JSON.
 */
json_t *decode_line(const char *, size_t len);

/* Whether the object has this very string under key. */
bool decode_is(const json_t *object, const char *key, const char *value);

/* A new string of at most max bytes of text, which says so if it was cut. */
json_t *decode_excerpt(const char *text, size_t max);

/* The same for a text of len bytes, of which max + 1 need have been kept. */
json_t *decode_head(const char *text, size_t len, size_t max);

/* No fewer than the values that decode_line would make, nor twice as many. */
size_t decode_count(const char *line, size_t len);

#endif
