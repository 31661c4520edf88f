/* Undoing the compression of a body, piece by piece. */

#include <stdlib.h>
#include <strings.h>
#include <zlib.h>

#include "lib/log.h"
#include "lib/xmalloc.h"
#include "toyond/front/unpack.h"

#define GZIP_FIRST_BYTE 0x1f
#define EITHER_WRAPPER 32

struct unpack {
	z_stream stream;
	bool begun;
	bool dropping;
};

bool
unpack_knows(const char *encoding)
{
	return strcasecmp(encoding, "gzip") == 0 ||
	    strcasecmp(encoding, "x-gzip") == 0 ||
	    strcasecmp(encoding, "deflate") == 0;
}

struct unpack *
unpack_new(void)
{
	return xcalloc(1, sizeof(struct unpack));
}

struct unpack *
unpack_to_nothing(void)
{
	struct unpack *u = unpack_new();

	u->dropping = true;
	return u;
}

/* Browsers take "deflate" with zlib's wrapper or with none. */
static void
begin(struct unpack *u, unsigned char first)
{
	bool wrapped = first == GZIP_FIRST_BYTE || (first & 0x0f) == Z_DEFLATED;

	if (inflateInit2(&u->stream,
		wrapped ? MAX_WBITS + EITHER_WRAPPER : -MAX_WBITS) != Z_OK)
		fatalx("cannot start zlib");
	u->begun = true;
}

/* What follows the stream's end is dropped. */
bool
unpack_piece(struct unpack *u, const char *piece, size_t len, struct buf *out)
{
	char plain[16 * KB];
	int result;

	if (len == 0 || u->dropping)
		return true;
	if (!u->begun)
		begin(u, (unsigned char)*piece);

	u->stream.next_in = (Bytef *)piece;
	u->stream.avail_in = (uInt)len;
	do {
		u->stream.next_out = (Bytef *)plain;
		u->stream.avail_out = sizeof(plain);
		result = inflate(&u->stream, Z_SYNC_FLUSH);
		buf_add(out, plain, sizeof(plain) - u->stream.avail_out);
	} while (result == Z_OK && u->stream.avail_out == 0);
	return result == Z_OK || result == Z_STREAM_END ||
	    result == Z_BUF_ERROR;
}

void
unpack_free(struct unpack **u)
{
	if (*u != NULL && (*u)->begun)
		inflateEnd(&(*u)->stream);
	free(*u);
	*u = NULL;
}
