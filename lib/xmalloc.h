/* Allocation that ends the process instead of failing.  The caller frees. */

#ifndef LIB_XMALLOC_H
#define LIB_XMALLOC_H

#include <stdarg.h>
#include <stddef.h>

#include "lib/cdefs.h"

#define NEVER_NULL __attribute__((__returns_nonnull__))

void *xcalloc(size_t count, size_t size) NEVER_NULL;
void *xreallocarray(void *, size_t count, size_t size) NEVER_NULL;
char *xstrdup(const char *) NEVER_NULL;
char *xstrndup(const char *, size_t) NEVER_NULL;
char *xasprintf(const char *, ...) PRINTF_LIKE(1, 2) NEVER_NULL;
char *xvasprintf(const char *, va_list) PRINTF_LIKE(1, 0) NEVER_NULL;

/* Frees *field and puts a copy of value, which may be NULL, in its place. */
void xstrset(char **field, const char *value);

/* Sets *result to the text that a variadic function's own arguments make. */
#define XFORMAT(result, format)                      \
	do {                                         \
		va_list ap_;                         \
		va_start(ap_, format);               \
		*(result) = xvasprintf(format, ap_); \
		va_end(ap_);                         \
	} while (0)

#endif
