/* The interfaces, addresses and routes of a worktree's network. */

#include <arpa/inet.h>
#include <net/if.h>

#include <linux/rtnetlink.h>

#include <string.h>
#include <unistd.h>

#include "lib/system/netlink.h"
#include "lib/terms/net.h"
#include "toyon-sandboxd/net/steps.h"

#define CREATE (NLM_F_ACK | NLM_F_CREATE)

/* Interfaces, by the names that the kernel gives in a new network. */
#define LOOPBACK "lo"
#define PEER "veth0"
#define ETHERNET "eth0"

/* Too small for IPv6, whose timers would go on looking for a router. */
#define ETHERNET_MTU 1200

static void
ask(int sock, struct netlink *request, const char *what)
{
	step_check(netlink_ask(sock, request, NULL, NULL), what);
}

static unsigned
index_of(const char *name)
{
	unsigned index = if_nametoindex(name);

	if (index == 0)
		step_check(-1, "find an interface");
	return index;
}

static void
put_address(struct netlink *request, int type, int family, const char *text)
{
	struct in6_addr bytes;

	inet_pton(family, text, &bytes);
	netlink_put(request, type, &bytes, family == AF_INET ? 4 : 16);
}

static void
bring_up(int sock, const char *name)
{
	struct ifinfomsg link = { .ifi_index = (int)index_of(name),
		.ifi_flags = IFF_UP,
		.ifi_change = IFF_UP };
	struct netlink request = { 0 };

	netlink_begin(&request, RTM_NEWLINK, NLM_F_ACK, &link, sizeof(link));
	if (strcmp(name, PEER) == 0)
		netlink_put_u32(&request, IFLA_MTU, ETHERNET_MTU);
	ask(sock, &request, "bring up an interface");
}

/*
 * With loopback alone, Chromium says that it is offline.  Both ends of this
 * pair stay in the network, and it carries nothing.
 */
static void
add_ethernet(int sock)
{
	struct ifinfomsg link = { 0 };
	struct netlink request = { 0 };
	size_t info;

	netlink_begin(&request, RTM_NEWLINK, CREATE, &link, sizeof(link));
	netlink_put_str(&request, IFLA_IFNAME, ETHERNET);
	netlink_put_u32(&request, IFLA_MTU, ETHERNET_MTU);
	netlink_put_u32(&request, IFLA_NUM_TX_QUEUES, 1);
	netlink_put_u32(&request, IFLA_NUM_RX_QUEUES, 1);
	info = netlink_nest(&request, IFLA_LINKINFO);
	netlink_put_str(&request, IFLA_INFO_KIND, "veth");
	netlink_unnest(&request, info);
	ask(sock, &request, "add an interface (kernel module veth)");

	bring_up(sock, PEER);
	bring_up(sock, ETHERNET);
}

static void
add_address(int sock, const char *name, int family, const char *text)
{
	struct ifaddrmsg address = { .ifa_family = (uint8_t)family,
		.ifa_prefixlen = family == AF_INET ? 32 : 128,
		.ifa_flags = IFA_F_NODAD,
		.ifa_index = index_of(name) };
	struct netlink request = { 0 };

	netlink_begin(&request, RTM_NEWADDR, CREATE, &address, sizeof(address));
	put_address(&request, IFA_LOCAL, family, text);
	ask(sock, &request, "add an address");
}

/* A packet for any address at all then comes back, and meets the filter. */
static void
route_all_to_loopback(int sock, int family)
{
	struct rtmsg route = { .rtm_family = (uint8_t)family,
		.rtm_table = RT_TABLE_MAIN,
		.rtm_protocol = RTPROT_STATIC,
		.rtm_scope = RT_SCOPE_HOST,
		.rtm_type = RTN_LOCAL };
	struct netlink request = { 0 };

	netlink_begin(&request, RTM_NEWROUTE, CREATE, &route, sizeof(route));
	netlink_put_u32(&request, RTA_OIF, index_of(LOOPBACK));
	if (family == AF_INET)
		put_address(&request, RTA_PREFSRC, family, NET_OWN_IPV4);
	ask(sock, &request, "add a route");
}

/* Without an address of its family, AI_ADDRCONFIG hides even localhost. */
void
links_make(bool ipv6)
{
	int sock = step_check(netlink_open(NETLINK_ROUTE),
	    "open a routing socket");

	bring_up(sock, LOOPBACK);
	add_ethernet(sock);

	add_address(sock, ETHERNET, AF_INET, NET_OWN_IPV4);
	route_all_to_loopback(sock, AF_INET);
	if (ipv6) {
		add_address(sock, LOOPBACK, AF_INET6, NET_OWN_IPV6);
		route_all_to_loopback(sock, AF_INET6);
	}
	close(sock);
}
