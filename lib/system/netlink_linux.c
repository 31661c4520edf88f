/* Writing and reading netlink messages. */

#include <errno.h>
#include <string.h>

#include "lib/system/netlink.h"

/* The kernel fits a dump to the reader's buffer, down to this size. */
#define DATAGRAM_MAX (8 * KB)

int
netlink_open(int protocol)
{
	return socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK,
	    protocol);
}

/* Adds padded bytes to the last message, whose length comes first in it. */
static void
append(struct netlink *request, const void *data, size_t len)
{
	static const char padding[NLMSG_ALIGNTO];
	uint32_t total;

	buf_add(&request->bytes, data, len);
	buf_add(&request->bytes, padding, NLMSG_ALIGN(len) - len);
	total = (uint32_t)(request->bytes.len - request->last);
	memcpy(request->bytes.data + request->last, &total, sizeof(total));
}

void
netlink_begin(struct netlink *request, int type, int flags, const void *head,
    size_t len)
{
	struct nlmsghdr message = { .nlmsg_type = (uint16_t)type,
		.nlmsg_flags = (uint16_t)(NLM_F_REQUEST | flags) };

	request->last = request->bytes.len;
	append(request, &message, sizeof(message));
	append(request, head, len);
}

void
netlink_put(struct netlink *request, int type, const void *data, size_t len)
{
	struct nlattr attribute = { (uint16_t)(sizeof(attribute) + len),
		(uint16_t)type };

	append(request, &attribute, sizeof(attribute));
	append(request, data, len);
}

void
netlink_put_u32(struct netlink *request, int type, uint32_t value)
{
	netlink_put(request, type, &value, sizeof(value));
}

void
netlink_put_str(struct netlink *request, int type, const char *text)
{
	netlink_put(request, type, text, strlen(text) + 1);
}

size_t
netlink_nest(struct netlink *request, int type)
{
	size_t nest = request->bytes.len;

	netlink_put(request, type | NLA_F_NESTED, "", 0);
	return nest;
}

void
netlink_unnest(struct netlink *request, size_t nest)
{
	uint16_t len = (uint16_t)(request->bytes.len - nest);

	memcpy(request->bytes.data + nest, &len, sizeof(len));
}

int
netlink_send(int sock, struct netlink *request)
{
	ssize_t sent = send(sock, request->bytes.data, request->bytes.len, 0);
	int saved = errno;

	buf_free(&request->bytes);
	errno = saved;
	return sent == -1 ? -1 : 0;
}

/* The message that ends an answer starts with 0 or a negated errno. */
static int
outcome(const struct nlmsghdr *message)
{
	const int *error = netlink_head(message, sizeof(*error));

	errno = error == NULL ? EPROTO : -*error;
	return errno == 0 ? 0 : -1;
}

int
netlink_read(int sock, netlink_reader *reader, void *arg)
{
	struct nlmsghdr datagram[DATAGRAM_MAX / sizeof(struct nlmsghdr)];
	ssize_t left = recv(sock, datagram, sizeof(datagram), 0);

	if (left == -1)
		return -1;
	for (struct nlmsghdr *message = datagram; NLMSG_OK(message, left);
	     message = NLMSG_NEXT(message, left)) {
		if (message->nlmsg_type == NLMSG_ERROR ||
		    message->nlmsg_type == NLMSG_DONE)
			return outcome(message);
		if (reader != NULL)
			reader(message, arg);
	}
	return 1;
}

int
netlink_ask(int sock, struct netlink *request, netlink_reader *reader,
    void *arg)
{
	char byte;
	int more;

	/* An earlier holder of the socket may have died in mid-answer. */
	while (recv(sock, &byte, 1, 0) != -1)
		continue;

	if (netlink_send(sock, request) == -1)
		return -1;
	while ((more = netlink_read(sock, reader, arg)) == 1)
		continue;
	return more;
}

const void *
netlink_head(const struct nlmsghdr *message, size_t len)
{
	return message->nlmsg_len < sizeof(*message) + len ? NULL : message + 1;
}

const void *
netlink_get(const struct nlmsghdr *message, size_t head_len, int type,
    size_t *len)
{
	size_t at = sizeof(*message) + NLMSG_ALIGN(head_len);
	struct nlattr attribute;

	for (; at + sizeof(attribute) <= message->nlmsg_len;
	     at += NLMSG_ALIGN(attribute.nla_len)) {
		memcpy(&attribute, (const char *)message + at,
		    sizeof(attribute));
		if (attribute.nla_len < sizeof(attribute) ||
		    attribute.nla_len > message->nlmsg_len - at)
			break;
		if ((attribute.nla_type & NLA_TYPE_MASK) == type) {
			*len = attribute.nla_len - sizeof(attribute);
			return (const char *)message + at + sizeof(attribute);
		}
	}
	return NULL;
}
