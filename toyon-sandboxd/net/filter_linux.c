/*
 * The rules that make a new connection wait for egress's word, and act on it.
 * They are no wall: the network has no way out, with them or without.
 */

#include <arpa/inet.h>

#include <linux/netfilter.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nf_tables_compat.h>
#include <linux/netfilter/nfnetlink.h>
#include <linux/netfilter/nfnetlink_queue.h>
#include <linux/netfilter/xt_NFQUEUE.h>

#include <nftables/libnftables.h>
#include <string.h>

#include "lib/system/netlink.h"
#include "lib/terms/net.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/net/steps.h"

#define TABLE "toyon"
#define QUEUE_CHAIN "egress"
#define QUEUE_TARGET "NFQUEUE"

#define HEADERS_MAX 64 /* enough of a packet to hold its ports */

#define TEXT(number) TEXT_OF_DIGITS(number)
#define TEXT_OF_DIGITS(digits) #digits

/* clang-format off */
#define ALLOWED "meta l4proto tcp meta mark " TEXT(NET_MARK_ALLOWED)

/*
 * Every packet pays for each hook, so there is one, which a packet from the
 * queue meets twice.  "socket transparent 0" holds if a server of the
 * worktree's listens there.
 */
static const char rules[] =
    "table inet " TABLE " {\n"
    "	chain " QUEUE_CHAIN " {\n"
    "	}\n"
    "	chain act {\n"
    "		" ALLOWED " tproxy ip to "
		LISTENER_IPV4 ":" TEXT(LISTENER_PORT) " accept\n"
    "		" ALLOWED " tproxy ip6 to "
		"[" LISTENER_IPV6 "]:" TEXT(LISTENER_PORT) " accept\n"
    "		reject with tcp reset\n"
    "	}\n"
    "	chain ask {\n"
    "		type filter hook prerouting priority -150\n"
    "		tcp flags & (syn | ack) != syn accept\n"
    "		meta mark != 0 goto act\n"
    "		ip daddr " NET_OWN_IPV4 " accept\n"
    "		ip6 daddr " NET_OWN_IPV6 " accept\n"
    "		ip daddr 127.0.0.0/8 socket transparent 0 accept\n"
    "		ip6 daddr ::1 socket transparent 0 accept\n"
    "		meta l4proto tcp goto " QUEUE_CHAIN "\n"
    "	}\n"
    "}\n";
/* clang-format on */

static int
open_netfilter(void)
{
	return step_check(netlink_open(NETLINK_NETFILTER),
	    "open a netfilter socket");
}

static void
load_rules(void)
{
	static const char what[] = "load the nftables rules (kernel modules "
				   "nf_tables, nft_socket, nft_tproxy and "
				   "nft_reject_inet)";
	struct nft_ctx *nft = nft_ctx_new(NFT_CTX_DEFAULT);
	const char *said;

	if (nft == NULL || nft_ctx_buffer_error(nft) != 0)
		step_fail(what, "libnftables did not start");
	if (nft_run_cmd_from_buffer(nft, rules) == 0)
		return;
	said = nft_ctx_get_error_buffer(nft);
	step_fail(what, xstrndup(said, strcspn(said, "\n")));
}

/*
 * The kernel loads a target's module for a rule of IPv4 or of IPv6, but not for
 * one of both.  To ask about the target, as iptables does, loads it too.
 */
static void
load_queue_target(int sock)
{
	struct nfgenmsg ipv4 = { .nfgen_family = NFPROTO_IPV4 };
	struct netlink request = { 0 };

	netlink_begin(&request,
	    NFNL_SUBSYS_NFT_COMPAT << 8 | NFNL_MSG_COMPAT_GET, NLM_F_ACK, &ipv4,
	    sizeof(ipv4));
	netlink_put_str(&request, NFTA_COMPAT_NAME, QUEUE_TARGET);
	netlink_put_u32(&request, NFTA_COMPAT_REV, 0);
	netlink_put_u32(&request, NFTA_COMPAT_TYPE, htonl(1)); /* not a match */
	step_check(netlink_ask(sock, &request, NULL, NULL),
	    "find the queue target (kernel modules nft_compat and xt_NFQUEUE)");
}

static void
put_queue_target(struct netlink *request)
{
	struct xt_NFQ_info queue = { .queuenum = NET_QUEUE };
	size_t expression, data;

	expression = netlink_nest(request, NFTA_LIST_ELEM);
	netlink_put_str(request, NFTA_EXPR_NAME, "target");
	data = netlink_nest(request, NFTA_EXPR_DATA);
	netlink_put_str(request, NFTA_TARGET_NAME, QUEUE_TARGET);
	netlink_put_u32(request, NFTA_TARGET_REV, 0);
	netlink_put(request, NFTA_TARGET_INFO, &queue, sizeof(queue));
	netlink_unnest(request, data);
	netlink_unnest(request, expression);
}

/*
 * Some kernels lack the "queue" statement and have only the target that
 * iptables uses, for which nftables' language has no words.
 */
static void
add_queue_rule(int sock)
{
	struct nfgenmsg batch = { .res_id = htons(NFNL_SUBSYS_NFTABLES) };
	struct nfgenmsg rule = { .nfgen_family = NFPROTO_INET };
	struct netlink request = { 0 };
	size_t expressions;

	netlink_begin(&request, NFNL_MSG_BATCH_BEGIN, 0, &batch, sizeof(batch));
	netlink_begin(&request, NFNL_SUBSYS_NFTABLES << 8 | NFT_MSG_NEWRULE,
	    NLM_F_ACK | NLM_F_CREATE, &rule, sizeof(rule));
	netlink_put_str(&request, NFTA_RULE_TABLE, TABLE);
	netlink_put_str(&request, NFTA_RULE_CHAIN, QUEUE_CHAIN);
	expressions = netlink_nest(&request, NFTA_RULE_EXPRESSIONS);
	put_queue_target(&request);
	netlink_unnest(&request, expressions);
	netlink_begin(&request, NFNL_MSG_BATCH_END, 0, &batch, sizeof(batch));

	step_check(netlink_ask(sock, &request, NULL, NULL),
	    "add the queue rule (kernel modules nft_compat and xt_NFQUEUE)");
}

/* The sockets stay open until the exit: closing one can wait for the kernel. */
void
filter_load(void)
{
	int sock = open_netfilter();

	load_rules();
	load_queue_target(sock);
	add_queue_rule(sock);
}

int
filter_queue(void)
{
	struct nfgenmsg queue = { .res_id = htons(NET_QUEUE) };
	struct nfqnl_msg_config_cmd claim = { .command = NFQNL_CFG_CMD_BIND };
	struct nfqnl_msg_config_params copy = { htonl(HEADERS_MAX),
		NFQNL_COPY_PACKET };
	struct netlink request = { 0 };
	int sock = open_netfilter(), room = (int)MB;

	/* A packet that finds no room is dropped, and TCP sends it again. */
	step_check(setsockopt(sock, SOL_SOCKET, SO_RCVBUF, &room, sizeof(room)),
	    "set SO_RCVBUF");

	netlink_begin(&request, NFNL_SUBSYS_QUEUE << 8 | NFQNL_MSG_CONFIG,
	    NLM_F_ACK, &queue, sizeof(queue));
	netlink_put(&request, NFQA_CFG_CMD, &claim, sizeof(claim));
	netlink_put(&request, NFQA_CFG_PARAMS, &copy, sizeof(copy));
	step_check(netlink_ask(sock, &request, NULL, NULL),
	    "open a packet queue (kernel module nfnetlink_queue)");
	return sock;
}
