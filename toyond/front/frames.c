/* The language of a tab's WebSocket. */

#include <arpa/inet.h>

#include <sha1.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <wslay/wslay.h>

#include "lib/json.h"
#include "lib/log.h"
#include "lib/xmalloc.h"
#include "toyond/front/frames.h"

#define KEY_BYTES 16
#define KEY_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
#define BASE64 sodium_base64_VARIANT_ORIGINAL

struct frames {
	wslay_event_context_ptr wslay;
	const struct frames_handler *handler;
	void *arg;
	struct buf *out;
	bool over;

	/* What is being fed. */
	const uint8_t *in;
	size_t in_len;
};

static ssize_t
give_input(wslay_event_context_ptr wslay, uint8_t *to, size_t len, int flags,
    void *arg)
{
	struct frames *f = arg;

	if (f->in_len == 0) {
		wslay_event_set_error(wslay, WSLAY_ERR_WOULDBLOCK);
		return -1;
	}
	len = len < f->in_len ? len : f->in_len;
	memcpy(to, f->in, len);
	f->in += len;
	f->in_len -= len;
	return (ssize_t)len;
}

static ssize_t
take_output(wslay_event_context_ptr wslay, const uint8_t *bytes, size_t len,
    int flags, void *arg)
{
	buf_add(((struct frames *)arg)->out, bytes, len);
	return (ssize_t)len;
}

static void
flush(struct frames *f)
{
	if (wslay_event_send(f->wslay) != 0 ||
	    wslay_event_get_close_sent(f->wslay))
		f->over = true;
}

static void
send_message(struct frames *f, uint8_t opcode, const char *bytes, size_t len)
{
	struct wslay_event_msg message = { opcode, (const uint8_t *)bytes,
		len };

	if (!f->over && wslay_event_queue_msg(f->wslay, &message) != 0)
		f->over = true;
	flush(f);
}

void
frames_send(struct frames *f, uint32_t stream, const void *bytes, size_t len)
{
	uint32_t number = htonl(stream);
	struct buf message = { 0 };

	buf_add(&message, &number, sizeof(number));
	buf_add(&message, bytes, len);
	send_message(f, WSLAY_BINARY_FRAME, message.data, message.len);
	buf_free(&message);
}

static char *
dump(const json_t *value)
{
	char *text = json_dumps(value, JSON_COMPACT);

	if (text == NULL)
		fatalx("out of memory");
	return text;
}

void
frames_send_closed(struct frames *f, uint32_t stream, const char *error)
{
	json_t *message = json_pack("{sI so}", "closed", (json_int_t)stream,
	    "error", json_text(error));
	char *text = dump(message);

	send_message(f, WSLAY_TEXT_FRAME, text, strlen(text));
	free(text);
	json_decref(message);
}

void
frames_end(struct frames *f, enum frames_end code, const char *why)
{
	wslay_event_queue_close(f->wslay, code, (const uint8_t *)why,
	    strlen(why));
	flush(f);
	f->over = true;
}

static bool
get_number(const json_t *order, const char *key, uint32_t *stream)
{
	const json_t *value = json_object_get(order, key);
	json_int_t number = json_integer_value(value);

	*stream = (uint32_t)number;
	return json_is_integer(value) && number >= 0 && number <= UINT32_MAX;
}

static bool
obey(struct frames *f, json_t *order)
{
	char *path, *arguments;
	uint32_t stream;

	if (get_number(order, "close", &stream)) {
		f->handler->close(f->arg, stream);
		return true;
	}
	if (!get_number(order, "open", &stream) ||
	    json_get_string(order, "path") == NULL)
		return false;

	path = xstrdup(json_get_string(order, "path"));
	json_object_del(order, "open");
	json_object_del(order, "path");
	f->handler->open(f->arg, stream, path, arguments = dump(order));
	free(arguments);
	free(path);
	return true;
}

static void
take_text(struct frames *f, const char *text, size_t len)
{
	json_t *order = json_loadb(text, len, JSON_REJECT_DUPLICATES, NULL);

	if (!obey(f, order))
		frames_end(f, FRAMES_MALFORMED,
		    "send {\"open\": N, \"path\": P} or {\"close\": N}");
	json_decref(order);
}

static void
take_binary(struct frames *f, const uint8_t *bytes, size_t len)
{
	uint32_t number;

	if (len < sizeof(number)) {
		frames_end(f, FRAMES_MALFORMED,
		    "start with the stream's number, in 4 bytes");
		return;
	}
	memcpy(&number, bytes, sizeof(number));
	f->handler->bytes(f->arg, ntohl(number), bytes + sizeof(number),
	    len - sizeof(number));
}

static void
take_message(wslay_event_context_ptr wslay,
    const struct wslay_event_on_msg_recv_arg *m, void *arg)
{
	struct frames *f = arg;

	if (f->over)
		return;
	if (m->opcode == WSLAY_TEXT_FRAME)
		take_text(f, (const char *)m->msg, m->msg_length);
	else if (m->opcode == WSLAY_BINARY_FRAME)
		take_binary(f, m->msg, m->msg_length);
}

void
frames_feed(struct frames *f, const void *bytes, size_t len)
{
	f->in = bytes;
	f->in_len = len;
	while (!f->over && f->in_len > 0) {
		bool sound = wslay_event_recv(f->wslay) == 0;

		flush(f);
		if (!sound || !wslay_event_want_read(f->wslay))
			f->over = true;
	}
	f->in_len = 0;
}

bool
frames_are_over(const struct frames *f)
{
	return f->over;
}

struct frames *
frames_new(const struct frames_handler *handler, void *arg, struct buf *out)
{
	static const struct wslay_event_callbacks callbacks = {
		.recv_callback = give_input,
		.send_callback = take_output,
		.on_msg_recv_callback = take_message,
	};
	struct frames *f = xcalloc(1, sizeof(*f));

	*f = (struct frames){ .handler = handler, .arg = arg, .out = out };
	if (wslay_event_context_server_init(&f->wslay, &callbacks, f) != 0)
		fatalx("out of memory");
	wslay_event_config_set_max_recv_msg_length(f->wslay,
	    FRAMES_MESSAGE_MAX);
	return f;
}

void
frames_free(struct frames *f)
{
	wslay_event_context_free(f->wslay);
	free(f);
}

char *
frames_accept(const char *key)
{
	char text[sodium_base64_ENCODED_LEN(SHA1_DIGEST_LENGTH, BASE64)];
	uint8_t nonce[KEY_BYTES], digest[SHA1_DIGEST_LENGTH];
	SHA1_CTX sha;
	size_t len;

	if (sodium_base642bin(nonce, sizeof(nonce), key, strlen(key), NULL,
		&len, NULL, BASE64) == -1 ||
	    len != sizeof(nonce))
		return NULL;

	SHA1Init(&sha);
	SHA1Update(&sha, (const uint8_t *)key, strlen(key));
	SHA1Update(&sha, (const uint8_t *)KEY_SUFFIX, strlen(KEY_SUFFIX));
	SHA1Final(digest, &sha);
	return xstrdup(sodium_bin2base64(text, sizeof(text), digest,
	    sizeof(digest), BASE64));
}
