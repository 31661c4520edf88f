/* A growing run of bytes. */

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/xmalloc.h"

char *
buf_reserve(struct buf *b, size_t len)
{
	if (len > SIZE_MAX / 4 - b->len)
		abort();

	if (b->data == NULL || b->len + len >= b->size) {
		b->size = b->len + b->len / 2 + len + 64;
		b->data = xreallocarray(b->data, b->size, 1);
		b->data[b->len] = '\0';
	}
	return b->data + b->len;
}

void
buf_commit(struct buf *b, size_t len)
{
	b->len += len;
	b->data[b->len] = '\0';
}

void
buf_add(struct buf *b, const void *bytes, size_t len)
{
	char *room = buf_reserve(b, len);

	if (len > 0)
		memcpy(room, bytes, len);
	buf_commit(b, len);
}

void
buf_adds(struct buf *b, const char *s)
{
	buf_add(b, s, strlen(s));
}

void
buf_addf(struct buf *b, const char *format, ...)
{
	char *s;

	XFORMAT(&s, format);
	buf_adds(b, s);
	free(s);
}

void
buf_add_number(struct buf *b, unsigned long long n)
{
	char digits[sizeof("18446744073709551615")],
	    *end = digits + sizeof(digits), *at = end;

	do
		*--at = (char)('0' + n % 10);
	while ((n /= 10) > 0);
	buf_add(b, at, (size_t)(end - at));
}

void
buf_drop(struct buf *b, size_t len)
{
	if (len > b->len)
		abort();

	if (len > 0) {
		b->len -= len;
		memmove(b->data, b->data + len, b->len + 1);
	}
}

void
buf_trim(struct buf *b)
{
	while (b->len > 0 && isspace((unsigned char)b->data[b->len - 1]))
		b->data[--b->len] = '\0';
}

const char *
buf_str(const struct buf *b)
{
	return b->data != NULL ? b->data : "";
}

char *
buf_take(struct buf *b)
{
	char *s = b->data != NULL ? b->data : xstrdup("");

	*b = (struct buf){ 0 };
	return s;
}

void
buf_free(struct buf *b)
{
	free(b->data);
	*b = (struct buf){ 0 };
}
