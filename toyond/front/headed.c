/* A response of some bytes and then part of a file. */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/buf.h"
#include "lib/fd.h"
#include "lib/xmalloc.h"
#include "toyond/front/headed.h"

#define BLOCK (64 * KB)

struct headed {
	struct buf head;
	int fd;
	uint64_t offset, length;
};

static ssize_t
read_part(void *arg, uint64_t at, char *to, size_t room)
{
	const struct headed *h = arg;
	uint64_t left;
	ssize_t len;

	if (at < h->head.len) {
		left = h->head.len - at;
		room = left < room ? left : room;
		memcpy(to, h->head.data + at, room);
		return (ssize_t)room;
	}

	at -= h->head.len;
	left = h->length - at;
	len = pread(h->fd, to, left < room ? left : room,
	    (off_t)(h->offset + at));
	return len > 0 ? len : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void
headed_free(void *arg)
{
	struct headed *h = arg;

	buf_free(&h->head);
	fd_close(&h->fd);
	free(h);
}

struct MHD_Response *
headed_response(const char *head, size_t len, int fd, uint64_t offset,
    uint64_t length)
{
	struct headed *h = xcalloc(1, sizeof(*h));
	struct MHD_Response *response;

	*h = (struct headed){ .fd = -1, .offset = offset, .length = length };
	buf_add(&h->head, head, len);
	response = MHD_create_response_from_callback(len + length, BLOCK,
	    read_part, h, headed_free);
	if (response != NULL)
		h->fd = fd;
	else
		headed_free(h);
	return response;
}
