/*
 * One direction of a relayed connection: HTTP messages, one at a time, are read
 * from a socket, parsed, and written afresh to another.  No byte of a head or
 * of a body's framing is passed on as it came.  A flow holds one buffer of
 * input and what that turns into, and neither while it is idle.
 */

#ifndef FRONT_FLOW_H
#define FRONT_FLOW_H

#include <llhttp.h>

#include "toyond/front/head.h"

enum flow_state {
	FLOW_IDLE, /* before a message's first byte */
	FLOW_IN_HEAD,
	FLOW_AT_HEAD, /* until flow_forward */
	FLOW_IN_BODY,
	FLOW_DONE, /* until flow_next; there may be output left */
	FLOW_BROKEN
};

struct flow {
	enum flow_state state;
	struct head head;
	size_t head_size; /* over HEAD_MAX if that is what broke it */
	bool ended;	  /* the sender has closed its side */

	llhttp_t parser;
	struct buf word; /* the name or value that is being parsed */
	char last;	 /* byte of the head */

	char *in;
	size_t in_len, in_parsed;

	/* To be written: out, then a piece of the body that is still in in. */
	struct buf out;
	const char *piece;
	size_t piece_len;

	/* For a page that gets a tag.  The flow frees them. */
	char *tag;
	struct buf held;       /* its start, until the tag's place is known */
	struct unpack *unpack; /* if it is compressed */
};

/* The flow must not move.  After flow_free it is as after flow_init. */
void flow_init(struct flow *, llhttp_type_t);
void flow_free(struct flow *);

/*
 * Reads once, and returns whether that filled the flow.  Call it only while the
 * flow has room.
 */
bool flow_read(struct flow *, int sock);
bool flow_has_room(const struct flow *);

/* Parses and writes all that it can.  False if the socket takes no more. */
bool flow_pump(struct flow *, int sock);
bool flow_has_output(const struct flow *);

/* Lets the head pass, and then the body unless the message cannot have one. */
void flow_forward(struct flow *, bool closing, bool bodiless);

/* After an upgrade: what was read beyond the message becomes output. */
void flow_spill(struct flow *);

/* Goes on to the next message, which may have been read already. */
void flow_next(struct flow *);

/* Between its two files: llhttp's callback, for an end that it does not see. */
int flow_end_message(llhttp_t *);

#endif
