/* A message's fields. */

#include <string.h>

#include "lib/fd.h"
#include "lib/ipc/msg.h"
#include "lib/text.h"

struct msg
msg_new(enum msg_type type, uint32_t id)
{
	return (struct msg){ .type = type, .id = id, .fd = -1 };
}

void
msg_free(struct msg *m)
{
	fd_close(&m->fd);
	buf_free(&m->body);
	*m = msg_new(MSG_NONE, 0);
}

void
msg_put_u32(struct msg *m, uint32_t value)
{
	buf_add(&m->body, &value, sizeof(value));
}

void
msg_put_u64(struct msg *m, uint64_t value)
{
	buf_add(&m->body, &value, sizeof(value));
}

void
msg_put_bool(struct msg *m, bool value)
{
	msg_put_u32(m, value);
}

void
msg_put_bytes(struct msg *m, const void *bytes, size_t len)
{
	/* A length too great for the field makes a message that cannot go. */
	msg_put_u32(m, (uint32_t)len);
	buf_add(&m->body, bytes, len);
	buf_add(&m->body, "", 1);
}

void
msg_put_str(struct msg *m, const char *s)
{
	msg_put_bytes(m, s, s != NULL ? strlen(s) : 0);
}

void
msg_put_list(struct msg *m, const char *const *list)
{
	uint32_t count = 0;

	while (list != NULL && list[count] != NULL)
		count++;

	msg_put_u32(m, count);
	for (uint32_t i = 0; i < count; i++)
		msg_put_str(m, list[i]);
}

void
msg_put_strv(struct msg *m, const struct strv *list)
{
	msg_put_list(m, strv_list(list));
}

static const char *
msg_field(struct msg *m, size_t len)
{
	if (m->bad || len > m->body.len - m->cursor) {
		m->bad = true;
		return NULL;
	}
	m->cursor += len;
	return buf_str(&m->body) + m->cursor - len;
}

static void
msg_get_number(struct msg *m, void *value, size_t size)
{
	const char *field = msg_field(m, size);

	if (field != NULL)
		memcpy(value, field, size);
}

uint32_t
msg_get_u32(struct msg *m)
{
	uint32_t value = 0;

	msg_get_number(m, &value, sizeof(value));
	return value;
}

uint64_t
msg_get_u64(struct msg *m)
{
	uint64_t value = 0;

	msg_get_number(m, &value, sizeof(value));
	return value;
}

uint32_t
msg_get_below(struct msg *m, uint32_t limit)
{
	uint32_t value = msg_get_u32(m);

	if (value < limit)
		return value;
	m->bad = true;
	return 0;
}

bool
msg_get_bool(struct msg *m)
{
	return msg_get_below(m, 2) == 1;
}

const char *
msg_get_bytes(struct msg *m, size_t *len)
{
	const char *bytes;

	*len = msg_get_below(m, MSG_MAX);
	if ((bytes = msg_field(m, *len + 1)) != NULL && bytes[*len] == '\0')
		return bytes;

	m->bad = true;
	*len = 0;
	return "";
}

const char *
msg_get_str(struct msg *m)
{
	size_t len;
	const char *s = msg_get_bytes(m, &len);

	if (strlen(s) == len)
		return s;
	m->bad = true;
	return "";
}

const char *
msg_get_id(struct msg *m)
{
	const char *s = msg_get_str(m);

	if (text_is_id(s))
		return s;
	m->bad = true;
	return "";
}

void
msg_get_strv(struct msg *m, struct strv *list)
{
	for (uint32_t left = msg_get_u32(m); left > 0 && !m->bad; left--)
		strv_add(list, msg_get_str(m));
}

bool
msg_end(const struct msg *m)
{
	return !m->bad && m->cursor == m->body.len;
}

int
msg_take_fd(struct msg *m)
{
	int fd = m->fd;

	m->fd = -1;
	return fd;
}
