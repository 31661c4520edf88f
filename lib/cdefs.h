/* Small macros that every program uses. */

#ifndef LIB_CDEFS_H
#define LIB_CDEFS_H

#define nitems(array) (sizeof(array) / sizeof((array)[0]))

#define PRINTF_LIKE(format_arg, first_arg) \
	__attribute__((__format__(__printf__, format_arg, first_arg)))
#define MUST_CHECK __attribute__((__warn_unused_result__))
#define ENDS_IN_NULL __attribute__((__sentinel__))

/* A list of strings for one call: ARGV("git", "status"). */
#define ARGV(...) ((const char *const[]){ __VA_ARGS__, NULL })

#define KB ((size_t)1024)
#define MB (1024 * KB)

#endif
