/* Undoing the compression of a body, piece by piece. */

#ifndef FRONT_UNPACK_H
#define FRONT_UNPACK_H

#include <stdbool.h>

#include "lib/buf.h"

/* A piece can grow a thousandfold, so give no more than this at a time. */
#define UNPACK_PIECE_MAX KB

struct unpack;

/* Whether it can undo this Content-Encoding. */
bool unpack_knows(const char *encoding);

struct unpack *unpack_new(void);

/* One that drops the body, whatever its encoding. */
struct unpack *unpack_to_nothing(void);

/* Adds what the piece holds.  False if it is damaged. */
bool unpack_piece(struct unpack *, const char *, size_t len, struct buf *);

/* Leaves NULL, which it also takes. */
void unpack_free(struct unpack **);

#endif
