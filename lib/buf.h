/* A growing run of bytes, always followed by a NUL.  { 0 } is an empty one. */

#ifndef LIB_BUF_H
#define LIB_BUF_H

#include <stddef.h>

#include "lib/cdefs.h"

struct buf {
	char *data; /* NULL until something is added */
	size_t len;
	size_t size;
};

void buf_add(struct buf *, const void *, size_t);
void buf_adds(struct buf *, const char *);
void buf_add_number(struct buf *, unsigned long long);
void buf_addf(struct buf *, const char *, ...) PRINTF_LIKE(2, 3);

/* Room for len more bytes; buf_commit says how many of them were written. */
char *buf_reserve(struct buf *, size_t len);
void buf_commit(struct buf *, size_t len);

/* Removes the first len bytes. */
void buf_drop(struct buf *, size_t len);

/* Removes white space from the end. */
void buf_trim(struct buf *);

/* The bytes as a string, never NULL.  The buf keeps it. */
const char *buf_str(const struct buf *);

/* The same, but the caller frees it, and the buf is empty again. */
char *buf_take(struct buf *);

/* Leaves an empty buf. */
void buf_free(struct buf *);

#endif
