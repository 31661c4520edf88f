/*
 * Messages between processes: a type, an id, typed fields and at most one
 * descriptor, over a stream socket.  lib/ipc/proto.h lists the types.
 *
 *	struct msg m = msg_new(MSG_FAILED, id);
 *	msg_put_str(&m, why);
 *	chan_send(chan, &m);
 *
 *	const char *why = msg_get_str(m);
 *	if (!msg_end(m))
 *		return false;
 */

#ifndef LIB_MSG_H
#define LIB_MSG_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/buf.h"
#include "lib/ipc/proto.h"
#include "lib/strv.h"

#define MSG_MAX (16 * MB)

struct msg_head {
	uint16_t type;
	uint16_t has_fd;
	uint32_t id;
	uint32_t len;
};

struct msg {
	enum msg_type type;
	uint32_t id; /* a reply has the id of its request */
	int fd;	     /* -1, or closed with the message */
	struct buf body;

	size_t cursor; /* how much of the body has been read */
	bool bad;      /* a read found no such field */

	struct msg_head head; /* as on the wire */
	size_t moved;	      /* bytes sent or received so far */
};

enum msg_io {
	MSG_IO_DONE,
	MSG_IO_AGAIN,  /* the socket would block; call again later */
	MSG_IO_CLOSED, /* the peer has gone */
	MSG_IO_BROKEN  /* the peer sent no message, or ours is too long */
};

struct msg msg_new(enum msg_type, uint32_t id);
void msg_free(struct msg *);

void msg_put_u32(struct msg *, uint32_t);
void msg_put_u64(struct msg *, uint64_t);
void msg_put_bool(struct msg *, bool);
void msg_put_bytes(struct msg *, const void *, size_t);
void msg_put_str(struct msg *, const char *);	      /* NULL goes as "" */
void msg_put_list(struct msg *, const char *const *); /* ends in NULL */
void msg_put_strv(struct msg *, const struct strv *);

/*
 * A reader that finds no such field marks the message bad and returns zero or
 * "", so read all fields and ask msg_end once, before using any.  Strings and
 * bytes belong to the message; a NUL follows the bytes.
 */
uint32_t msg_get_u32(struct msg *);
uint32_t msg_get_below(struct msg *, uint32_t limit); /* for an enum */
uint64_t msg_get_u64(struct msg *);
bool msg_get_bool(struct msg *);
const char *msg_get_bytes(struct msg *, size_t *len);
const char *msg_get_str(struct msg *);
const char *msg_get_id(struct msg *); /* one that text_is_id accepts */
void msg_get_strv(struct msg *, struct strv *); /* adds to the list */

/* Whether every read succeeded and nothing is left over. */
bool msg_end(const struct msg *) MUST_CHECK;

/* The descriptor, which the caller must now close, or -1. */
int msg_take_fd(struct msg *);

/* Move as much as the socket allows.  Read into a msg_new(MSG_NONE, 0). */
enum msg_io msg_write(int sock, struct msg *);
enum msg_io msg_read(int sock, struct msg *);

/* Whether the next message is known to bring a descriptor.  Reads nothing. */
bool msg_brings_fd(int sock);

/*
 * For programs with no event loop, on a blocking socket.  msg_send frees the
 * message.  After msg_receive has succeeded, the caller does.
 */
bool msg_send(int sock, struct msg *);
bool msg_receive(int sock, struct msg *) MUST_CHECK;

#endif
