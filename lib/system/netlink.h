/*
 * Requests to the Linux kernel over netlink.
 *
 *	struct netlink request = { 0 };
 *	netlink_begin(&request, RTM_NEWADDR, NLM_F_ACK, &head, sizeof(head));
 *	netlink_put(&request, IFA_LOCAL, &address, sizeof(address));
 *	netlink_ask(sock, &request, NULL, NULL);
 */

#ifndef LIB_NETLINK_H
#define LIB_NETLINK_H

#include <sys/socket.h>

#include <linux/netlink.h>

#include <stdint.h>

#include "lib/buf.h"

/* One message or several. */
struct netlink {
	struct buf bytes;
	size_t last; /* where the one being written starts */
};

typedef void netlink_reader(const struct nlmsghdr *, void *arg);

/* A socket that does not block, or -1 with errno set. */
int netlink_open(int protocol);

/* Starts a message; head is the fixed part that its type requires. */
void netlink_begin(struct netlink *, int type, int flags, const void *head,
    size_t len);

/* Adds an attribute. */
void netlink_put(struct netlink *, int type, const void *, size_t len);
void netlink_put_u32(struct netlink *, int type, uint32_t);
void netlink_put_str(struct netlink *, int type, const char *);

/* What is put between these two goes inside one attribute. */
size_t netlink_nest(struct netlink *, int type);
void netlink_unnest(struct netlink *, size_t nest);

/* Sends and frees the request.  Returns 0, or -1 with errno set. */
int netlink_send(int sock, struct netlink *);

/*
 * Gives the reader, which may be NULL, each message of one datagram.  Returns 1
 * if more may follow, 0 at the end of an answer, or -1 with errno set.
 */
int netlink_read(int sock, netlink_reader *, void *arg);

/*
 * Both, to the end of the answer, for a request with NLM_F_ACK or NLM_F_DUMP.
 * The kernel answers at once.  Returns 0, or -1 with errno set.
 */
int netlink_ask(int sock, struct netlink *, netlink_reader *, void *arg);

/* A message's fixed part, or NULL if it is shorter than len. */
const void *netlink_head(const struct nlmsghdr *, size_t len);

/* The attribute of this type after a fixed part of head_len, or NULL. */
const void *netlink_get(const struct nlmsghdr *, size_t head_len, int type,
    size_t *len);

#endif
