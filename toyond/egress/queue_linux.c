/* Reading first packets from netfilter's queue, and marking them. */

#include <netinet/in.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>

#include <linux/netfilter.h>
#include <linux/netfilter/nfnetlink.h>
#include <linux/netfilter/nfnetlink_queue.h>

#include <string.h>

#include "lib/system/netlink.h"
#include "lib/terms/net.h"
#include "toyond/egress/address.h"
#include "toyond/egress/queue.h"

#define PORTS_LEN 4 /* TCP starts with the source's and the destination's */

struct sitting {
	int sock;
	queue_judge *judge;
	void *arg;
};

/* False for anything but plain TCP. */
static bool
read_destination(const uint8_t *packet, size_t len, struct in6_addr *to,
    unsigned *port)
{
	struct ip6_hdr ipv6;
	struct ip ipv4;
	size_t tcp;

	if (len >= sizeof(ipv4) && packet[0] >> 4 == 4) {
		memcpy(&ipv4, packet, sizeof(ipv4));
		*to = address_of_bytes(AF_INET, &ipv4.ip_dst);
		tcp = ipv4.ip_p == IPPROTO_TCP ? (size_t)ipv4.ip_hl * 4 : len;
	} else if (len >= sizeof(ipv6) && packet[0] >> 4 == 6) {
		memcpy(&ipv6, packet, sizeof(ipv6));
		*to = ipv6.ip6_dst;
		tcp = ipv6.ip6_nxt == IPPROTO_TCP ? sizeof(ipv6) : len;
	} else {
		return false;
	}

	if (tcp + PORTS_LEN > len)
		return false;
	*port = (unsigned)packet[tcp + 2] << 8 | packet[tcp + 3];
	return true;
}

/*
 * The packet meets the rules again, now marked.  If this is lost, TCP sends it
 * again.
 */
static void
release(int sock, uint32_t id, uint32_t mark)
{
	struct nfgenmsg queue = { .res_id = htons(NET_QUEUE) };
	struct nfqnl_msg_verdict_hdr verdict = { htonl(NF_REPEAT), id };
	struct netlink request = { 0 };

	netlink_begin(&request, NFNL_SUBSYS_QUEUE << 8 | NFQNL_MSG_VERDICT, 0,
	    &queue, sizeof(queue));
	netlink_put(&request, NFQA_VERDICT_HDR, &verdict, sizeof(verdict));
	netlink_put_u32(&request, NFQA_MARK, htonl(mark));
	netlink_send(sock, &request);
}

static void
judge_packet(const struct nlmsghdr *message, void *arg)
{
	const struct sitting *sitting = arg;
	const struct nfqnl_msg_packet_hdr *head;
	const uint8_t *packet;
	struct in6_addr to;
	unsigned port;
	size_t len;
	bool allowed;

	head = netlink_get(message, sizeof(struct nfgenmsg), NFQA_PACKET_HDR,
	    &len);
	if (head == NULL || len < sizeof(*head))
		return;

	packet = netlink_get(message, sizeof(struct nfgenmsg), NFQA_PAYLOAD,
	    &len);
	allowed = packet != NULL && read_destination(packet, len, &to, &port) &&
	    sitting->judge(sitting->arg, &to, port);
	release(sitting->sock, head->packet_id,
	    allowed ? NET_MARK_ALLOWED : NET_MARK_REFUSED);
}

bool
queue_serve(int sock, queue_judge *judge, void *arg)
{
	struct sitting sitting = { sock, judge, arg };

	return netlink_read(sock, judge_packet, &sitting) == 1;
}
