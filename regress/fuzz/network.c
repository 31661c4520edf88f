/* What egress reads: DNS questions, queued packets, and host rules. */

#include <sys/socket.h>

#include <linux/netfilter/nfnetlink.h>
#include <linux/netfilter/nfnetlink_queue.h>

#include <unistd.h>

#include "lib/fd.h"
#include "lib/system/netlink.h"
#include "lib/terms/host.h"
#include "lib/terms/net.h"
#include "regress/fuzz/fuzz.h"
#include "toyond/egress/address.h"
#include "toyond/egress/dns.h"
#include "toyond/egress/queue.h"

#define DNS_HEAD 12

/* The address leads back to the name that was asked for, or is loopback. */
static void
check_address(const struct buf *answer, struct names *names)
{
	struct in6_addr address = address_of_bytes(AF_INET,
	    answer->data + answer->len - 4);
	const char *name = names_find(names, &address);
	const char *label = answer->data + DNS_HEAD;

	if (name == NULL) {
		ENSURE(strcasestr(label, "\tlocalhost") != NULL);
		return;
	}
	for (; *label != '\0'; label += 1 + *label) {
		ENSURE(strncasecmp(name, label + 1, (size_t)*label) == 0);
		name += *label;
		name += *name == '.';
	}
	ENSURE(*name == '\0');
}

FUZZ(dns)
{
	struct bytes input = { data, len };
	int file = fd_memory_file();
	struct names *names = names_open(file);
	struct strv rules = { 0 };

	strv_extend(&rules, ARGV("a.test", "*.b.test"));
	while (input.len > 0) {
		struct bytes asked = fuzz_cut_bytes(&input, "~~");
		struct buf answer = { 0 };

		asked.len %= DNS_PACKET_MAX + 1;
		dns_answer((const uint8_t *)asked.at, asked.len, names, &rules,
		    &answer);
		if (answer.len == 0)
			continue;
		ENSURE(answer.len >= DNS_HEAD && answer.len <= asked.len + 28);
		ENSURE(memcmp(answer.data, asked.at, 2) == 0 &&
		    answer.data[2] & 0x80);
		if (answer.data[7] == 1)
			check_address(&answer, names);
		buf_free(&answer);
	}
	strv_free(&rules);
	names_close(&names);
	close(file);
}

static bool
allow(void *judged, const struct in6_addr *to, unsigned port)
{
	ENSURE(port <= 65535);
	return *(bool *)judged = true;
}

static void
check_verdict(const struct nlmsghdr *verdict, void *judged)
{
	size_t len;
	const uint32_t *mark = netlink_get(verdict, sizeof(struct nfgenmsg),
	    NFQA_MARK, &len);

	ENSURE(ntohl(*mark) ==
	    (*(bool *)judged ? NET_MARK_ALLOWED : NET_MARK_REFUSED));
}

/*
 * The kernel wraps the packet.  It gets a verdict, and passes only if judged.
 */
FUZZ(packet)
{
	static int pair[2];
	struct nfqnl_msg_packet_hdr head = { 0 };
	struct netlink queued = { 0 };
	bool judged = false;

	if (pair[0] == 0)
		ENSURE(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0,
			   pair) == 0);
	netlink_begin(&queued, NFNL_SUBSYS_QUEUE << 8 | NFQNL_MSG_PACKET, 0,
	    &(struct nfgenmsg){ 0 }, sizeof(struct nfgenmsg));
	netlink_put(&queued, NFQA_PACKET_HDR, &head, sizeof(head));
	netlink_put(&queued, NFQA_PAYLOAD, data, len % 128);
	netlink_send(pair[0], &queued);

	ENSURE(queue_serve(pair[1], allow, &judged));
	ENSURE(netlink_read(pair[0], check_verdict, &judged) == 1);
	ENSURE(!judged ||
	    data[(unsigned char)data[0] >> 4 == 4 ? 9 : 6] == IPPROTO_TCP);
}

/* Lines: two rules, a host, a port and a URL. */
FUZZ(hosts)
{
	const char *why;
	char *a = host_rule_clean(fuzz_cut(&data, "\n"), &why);
	char *b = host_rule_clean(fuzz_cut(&data, "\n"), &why);
	const char *text = fuzz_cut(&data, "\n");
	char *host = host_clean(text, strlen(text));
	unsigned port = (unsigned)strtoul(fuzz_cut(&data, "\n"), NULL, 10);
	char *both = a != NULL && b != NULL ? host_rule_overlap(a, b) : NULL;
	char *made[] = { a, b, both, host_rule_of_url(data) };
	struct strv rules = { 0 };

	if (a != NULL && b != NULL && host != NULL)
		ENSURE((both != NULL && host_rule_covers(both, host, port)) ==
		    (host_rule_covers(a, host, port) &&
			host_rule_covers(b, host, port)));
	for (size_t i = 0; i < nitems(made); i++) {
		strv_extend(&rules, ARGV(made[i]));
		free(made[i]);
	}
	if (host != NULL)
		strv_addf(&rules, "%s:1", host);
	fuzz_ensure_rules(&rules);
	strv_free(&rules);
	free(host);
}
