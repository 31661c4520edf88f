/* Replying to a request. */

#include <stdlib.h>

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"

static struct msg
reply_new(unsigned status, const char *type, const char *body, uint64_t offset,
    uint64_t length)
{
	struct msg m = msg_new(MSG_REPLY, 0);

	msg_put_u32(&m, status);
	msg_put_str(&m, type);
	msg_put_str(&m, body);
	msg_put_u64(&m, offset);
	msg_put_u64(&m, length);
	return m;
}

static struct msg
reply_json(unsigned status, json_t *value)
{
	char *text = json_dumps(value, JSON_COMPACT);
	struct msg m = reply_new(status, REPLY_JSON, text, 0, 0);

	free(text);
	json_decref(value);
	return m;
}

struct msg
client_refusal(unsigned status, const char *why)
{
	return reply_json(status, json_pack("{so}", "error", json_text(why)));
}

struct msg
client_wrong_method(const char *path, const char *why)
{
	char *methods = api_methods(path);
	json_t *body = json_pack("{so ss}", "error", json_text(why), "allow",
	    methods);

	free(methods);
	return reply_json(405, body);
}

static enum step
deliver(struct task *t, struct msg *m)
{
	if (m->body.len > MSG_MAX) {
		msg_free(m);
		*m = client_refusal(413, "the reply is too long to send");
	}
	m->id = t->request;
	client_tell(t, m);
	return STEP_END;
}

enum step
client_reply(struct task *t, json_t *value)
{
	struct msg m = reply_json(200, value);

	return deliver(t, &m);
}

enum step
client_reply_text(struct task *t, unsigned status, const char *type,
    const char *text)
{
	struct msg m = reply_new(status, type, text, 0, 0);

	return deliver(t, &m);
}

enum step
client_reply_file(struct task *t, const char *type, int fd, uint64_t offset,
    uint64_t length)
{
	return client_reply_headed_file(t, type, "", fd, offset, length);
}

enum step
client_reply_headed_file(struct task *t, const char *type, const char *head,
    int fd, uint64_t offset, uint64_t length)
{
	struct msg m = reply_new(200, type, head, offset, length);

	m.fd = fd;
	return deliver(t, &m);
}

enum step
client_reply_upload(struct task *t, json_t *value, int fd)
{
	char *text = json_dumps(value, JSON_COMPACT);
	struct msg m = reply_new(200, REPLY_UPLOAD, text, 0, 0);

	free(text);
	json_decref(value);
	m.fd = fd;
	return deliver(t, &m);
}

enum step
client_reply_door(struct task *t)
{
	int door = t->door;

	t->door = -1;
	return client_reply_file(t, REPLY_DOOR, door, 0, 0);
}

enum step
client_reply_result(struct task *t, const char *type, uint64_t length)
{
	int fd = t->fd;

	t->fd = -1;
	return client_reply_file(t, type, fd, 0, length);
}

enum step
client_reply_result_door(struct task *t)
{
	return client_reply_result(t, REPLY_DOOR, 0);
}

static void
begin_stream(struct task *t, int fd, bool is_file, uint64_t offset,
    uint64_t end)
{
	struct msg m = msg_new(MSG_STREAM_BEGUN, t->request);

	msg_put_bool(&m, is_file);
	msg_put_u64(&m, offset);
	msg_put_u64(&m, end);
	m.fd = fd;
	client_tell(t, &m);
}

void
client_stream_socket(struct task *t, int sock)
{
	begin_stream(t, sock, false, 0, 0);
}

void
client_stream_file(struct task *t, int fd, uint64_t offset, uint64_t end)
{
	begin_stream(t, fd, true, offset, end);
}

void
client_stream_grew(const struct task *t, uint64_t end)
{
	struct msg m = msg_new(MSG_STREAM_GREW, t->request);

	msg_put_u64(&m, end);
	client_tell(t, &m);
}

void
client_reply_failure(struct task *t, unsigned status, const char *why)
{
	struct msg m = client_refusal(status, why);

	deliver(t, &m);
}
