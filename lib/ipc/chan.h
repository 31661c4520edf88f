/* A channel: messages to and from one peer, through the event loop. */

#ifndef LIB_CHAN_H
#define LIB_CHAN_H

#include "lib/ipc/msg.h"

/* A peer that lets more than this wait for it is cut off. */
#define CHAN_QUEUE_MAX (4 * MSG_MAX)

struct chan;

enum msg_fd_rule {
	MSG_NO_FD,
	MSG_NEEDS_FD,
	MSG_MAY_HAVE_FD
};

/*
 * One type that a channel accepts; a table of them ends in { MSG_NONE }.
 * A handler returns false if the message breaks the protocol.  The message is
 * freed when it returns.  It may free the channel.
 */
struct msg_rule {
	enum msg_type type;
	enum msg_fd_rule fd;
	bool (*handle)(void *arg, struct msg *);
};

/*
 * Takes the socket.  When the peer goes or breaks the protocol, closed is
 * called once, from the loop and never from a send, and must free the channel.
 */
struct chan *chan_new(int sock, const char *peer, const struct msg_rule *,
    void (*closed)(void *arg), void *arg);

/* Drops what is still queued, frees *chan unless NULL, and sets it to NULL. */
void chan_free(struct chan **);

/*
 * Sends or queues the message, and frees it.  With a NULL channel, or one whose
 * peer has gone, it is dropped.  A message just received can be passed on.
 */
void chan_send(struct chan *, struct msg *);

/* The same for a message with no field, and for one with a single string. */
void chan_send_empty(struct chan *, enum msg_type, uint32_t id);
void chan_send_str(struct chan *, enum msg_type, uint32_t id, const char *);

/*
 * For a peer that has exited: handles all that it said before, which the loop
 * may not have come to yet.  Does nothing if *chan is or becomes NULL.
 */
void chan_drain(struct chan **);

/* A handler for a message that needs nothing done. */
bool chan_ignore(void *arg, struct msg *);

/* Bytes that wait for the peer to read. */
size_t chan_queued(const struct chan *);

#endif
