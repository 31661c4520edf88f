/* The pictures attached to a message. */

#include <sodium.h>
#include <stdlib.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/chat/picture.h"
#include "toyond/chat/report.h"

/* In base64 they must fit in one line.  The rest go by their paths alone. */
#define INLINE_MAX (21 * MB)

static struct gathering {
	json_t *message;
	size_t next; /* of its attachments */
	size_t size;
	json_t *blocks;
} gathering;

static bool asked;

static void
start_over(const json_t *message)
{
	json_decref(gathering.message);
	json_decref(gathering.blocks);
	gathering = (struct gathering){ .message = json_deep_copy(message),
		.blocks = json_array() };
}

static bool
is_for(const json_t *message)
{
	return json_equal(json_object_get(gathering.message, "seq"),
	    json_object_get(message, "seq"));
}

static const json_t *
next_attachment(void)
{
	return json_array_get(json_object_get(gathering.message, "attachments"),
	    gathering.next);
}

bool
picture_gather(const json_t *message)
{
	const json_t *file;

	if (asked || json_object_get(message, "attachments") == NULL)
		return !asked;
	if (!is_for(message))
		start_over(message);

	for (; (file = next_attachment()) != NULL; gathering.next++) {
		const char *type = json_get_string(file, "type");
		const char *path = json_get_string(file, "path");
		struct msg m = msg_new(MSG_CHAT_FILE_WANTED, 0);

		if (type == NULL || path == NULL ||
		    !text_starts(type, "image/"))
			continue;
		msg_put_str(&m, path_name(path));
		report_send(&m);
		asked = true;
		break;
	}
	return !asked;
}

static void
add_block(const struct buf *bytes)
{
	size_t size = sodium_base64_ENCODED_LEN(bytes->len,
	    sodium_base64_VARIANT_ORIGINAL);
	char *data = xcalloc(size, 1);

	sodium_bin2base64(data, size, (const unsigned char *)buf_str(bytes),
	    bytes->len, sodium_base64_VARIANT_ORIGINAL);
	json_array_append_new(gathering.blocks,
	    json_pack("{s:s, s:O, s:o}", "type", "image", "mimeType",
		json_object_get(next_attachment(), "type"), "data",
		json_string_nocheck(data)));
	gathering.size += bytes->len;
	free(data);
}

bool
picture_take(int fd)
{
	struct buf bytes = { 0 };
	bool awaited = asked;

	if (awaited && fd != -1 &&
	    file_read_fd(fd, &bytes, INLINE_MAX - gathering.size) == 0)
		add_block(&bytes);
	gathering.next++;
	asked = false;
	buf_free(&bytes);
	fd_close(&fd);
	return awaited;
}

void
picture_hand_over(json_t *blocks, const json_t *message)
{
	if (!is_for(message))
		return;
	json_array_extend(blocks, gathering.blocks);
	start_over(NULL);
}
