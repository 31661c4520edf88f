/* Allocation that ends the process instead of failing. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"

/* This does not use the log, which needs memory. */
static void *
checked(void *p)
{
	if (p == NULL) {
		fputs("toyon: out of memory\n", stderr);
		abort();
	}
	return p;
}

void *
xcalloc(size_t count, size_t size)
{
	return checked(calloc(count > 0 ? count : 1, size));
}

void *
xreallocarray(void *p, size_t count, size_t size)
{
	return checked(reallocarray(p, count > 0 ? count : 1, size));
}

char *
xstrdup(const char *s)
{
	return checked(strdup(s));
}

char *
xstrndup(const char *s, size_t len)
{
	return checked(strndup(s, len));
}

char *
xvasprintf(const char *format, va_list ap)
{
	char *s;

	return checked(vasprintf(&s, format, ap) == -1 ? NULL : s);
}

char *
xasprintf(const char *format, ...)
{
	char *s;

	XFORMAT(&s, format);
	return s;
}

void
xstrset(char **field, const char *value)
{
	char *copy = value != NULL ? xstrdup(value) : NULL;

	free(*field);
	*field = copy;
}
