/* Asking the kernel about routes and listeners, without connecting to any. */

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <linux/inet_diag.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "lib/system/netlink.h"
#include "toyond/egress/address.h"
#include "toyond/egress/machine.h"

struct search {
	const char *host;
	unsigned port;
	bool found;
};

static int routes = -1;
static int own_servers = -1;

void
machine_init(void)
{
	if ((routes = netlink_open(NETLINK_ROUTE)) == -1 ||
	    (own_servers = netlink_open(NETLINK_SOCK_DIAG)) == -1)
		fatal("cannot open a netlink socket");
}

static void
read_route(const struct nlmsghdr *message, void *arg)
{
	const struct rtmsg *route = netlink_head(message, sizeof(*route));
	bool *local = arg;

	*local = route == NULL || route->rtm_type == RTN_LOCAL;
}

bool
machine_owns(const struct in6_addr *address)
{
	size_t len;
	const void *bytes = address_bytes(address, &len);
	struct rtmsg route = { .rtm_family = (uint8_t)address_family(address),
		.rtm_dst_len = (uint8_t)(len * 8) };
	struct netlink request = { 0 };
	bool local = true;

	if (address_is_loopback(address))
		return true;

	netlink_begin(&request, RTM_GETROUTE, NLM_F_ACK, &route, sizeof(route));
	netlink_put(&request, RTA_DST, bytes, len);
	if (netlink_ask(routes, &request, read_route, &local) == 0)
		return local;

	/* These mean a route to nowhere.  In any other doubt, it is ours. */
	return errno != ENETUNREACH && errno != EHOSTUNREACH &&
	    errno != EACCES && errno != EINVAL;
}

static void
read_listener(const struct nlmsghdr *message, void *arg)
{
	const struct inet_diag_msg *listener = netlink_head(message,
	    sizeof(*listener));
	struct search *search = arg;
	struct in6_addr address;
	char *host;

	if (listener == NULL || ntohs(listener->id.idiag_sport) != search->port)
		return;
	address = address_of_bytes(listener->idiag_family,
	    listener->id.idiag_src);
	host = address_to_host(&address);
	if (strcmp(host, search->host) == 0 ||
	    IN6_IS_ADDR_UNSPECIFIED(&address) ||
	    address_within(&address, "0.0.0.0/32"))
		search->found = true;
	free(host);
}

static int
search_family(int servers, int family, struct search *search)
{
	struct inet_diag_req_v2 wanted = { .sdiag_family = (uint8_t)family,
		.sdiag_protocol = IPPROTO_TCP,
		.idiag_states = 1U << TCP_LISTEN,
		.id.idiag_sport = htons((uint16_t)search->port) };
	struct netlink request = { 0 };

	netlink_begin(&request, SOCK_DIAG_BY_FAMILY, NLM_F_DUMP, &wanted,
	    sizeof(wanted));
	return netlink_ask(servers, &request, read_listener, search);
}

bool
machine_listens_in(int servers, const char *host, unsigned port)
{
	static bool warned;
	struct search search = { host, port, false };

	if ((search_family(servers, AF_INET, &search) == -1 ||
		search_family(servers, AF_INET6, &search) == -1) &&
	    !warned) {
		log_warn("cannot list listeners (kernel module tcp_diag), so "
			 "rules for localhost will not work");
		warned = true;
	}
	return search.found;
}

bool
machine_listens(const char *host, unsigned port)
{
	return machine_listens_in(own_servers, host, port);
}
