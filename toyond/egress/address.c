/* IP addresses, and which of them are public. */

#include <arpa/inet.h>

#include <stdlib.h>
#include <string.h>

#include "lib/terms/host.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/egress/address.h"

#define IPV4_AT 12 /* where an IPv4 address starts, in bytes */

/* From IANA's registries of special-purpose addresses. */
static const char *const not_public[] = {
	"0.0.0.0/8",	    /* this network */
	"10.0.0.0/8",	    /* private */
	"100.64.0.0/10",    /* carriers, and Tailscale */
	"127.0.0.0/8",	    /* loopback */
	"168.63.129.16/32", /* not IANA's: Azure's service to its machines */
	"169.254.0.0/16",   /* link-local, with the clouds' metadata */
	"172.16.0.0/12",    /* private */
	"192.0.0.0/24",	    /* protocols */
	"192.0.2.0/24",	    /* documentation */
	"192.88.99.0/24",   /* 6to4 relays */
	"192.168.0.0/16",   /* private */
	"198.18.0.0/15",    /* tests */
	"198.51.100.0/24",  /* documentation */
	"203.0.113.0/24",   /* documentation */
	"224.0.0.0/3",	    /* multicast, reserved and broadcast */
	"2001::/23",	    /* protocols, with Teredo */
	"2001:db8::/32",    /* documentation */
	"2002::/16",	    /* 6to4, which can wrap any IPv4 address */
	"3fff::/20",	    /* documentation */
};

struct in6_addr
address_of_bytes(int family, const void *bytes)
{
	struct in6_addr address = { .s6_addr = { [10] = 0xff, 0xff } };
	size_t at = family == AF_INET ? IPV4_AT : 0;

	memcpy(&address.s6_addr[at], bytes, sizeof(address) - at);
	return address;
}

int
address_family(const struct in6_addr *address)
{
	return IN6_IS_ADDR_V4MAPPED(address) ? AF_INET : AF_INET6;
}

const void *
address_bytes(const struct in6_addr *address, size_t *len)
{
	size_t at = address_family(address) == AF_INET ? IPV4_AT : 0;

	*len = sizeof(*address) - at;
	return &address->s6_addr[at];
}

struct in6_addr
address_of_socket(const struct sockaddr *any, unsigned *port)
{
	const struct sockaddr_in *ipv4 = (const void *)any;
	const struct sockaddr_in6 *ipv6 = (const void *)any;
	bool is_ipv4 = any->sa_family == AF_INET;

	if (port != NULL)
		*port = ntohs(is_ipv4 ? ipv4->sin_port : ipv6->sin6_port);
	return is_ipv4 ? address_of_bytes(AF_INET, &ipv4->sin_addr) :
			 ipv6->sin6_addr;
}

socklen_t
address_to_socket(const struct in6_addr *address, unsigned port,
    struct sockaddr_storage *any)
{
	struct sockaddr_in ipv4 = { .sin_family = AF_INET,
		.sin_port = htons((uint16_t)port) };
	struct sockaddr_in6 ipv6 = { .sin6_family = AF_INET6,
		.sin6_port = htons((uint16_t)port),
		.sin6_addr = *address };

	if (address_family(address) == AF_INET6) {
		memcpy(any, &ipv6, sizeof(ipv6));
		return sizeof(ipv6);
	}
	memcpy(&ipv4.sin_addr, &address->s6_addr[IPV4_AT],
	    sizeof(ipv4.sin_addr));
	memcpy(any, &ipv4, sizeof(ipv4));
	return sizeof(ipv4);
}

bool
address_parse(const char *text, struct in6_addr *address)
{
	struct in_addr ipv4;
	char *inner;
	bool ok;

	if (inet_pton(AF_INET, text, &ipv4) == 1) {
		*address = address_of_bytes(AF_INET, &ipv4);
		return true;
	}
	if (text[0] != '[' || !text_ends(text, "]"))
		return inet_pton(AF_INET6, text, address) == 1;

	inner = xstrndup(text + 1, strlen(text) - 2);
	ok = inet_pton(AF_INET6, inner, address) == 1;
	free(inner);
	return ok;
}

char *
address_to_host(const struct in6_addr *address)
{
	char text[INET6_ADDRSTRLEN], *bracketed, *host;

	bracketed = xasprintf("[%s]",
	    inet_ntop(AF_INET6, address, text, sizeof(text)));
	host = host_clean(bracketed, strlen(bracketed));
	free(bracketed);
	return host;
}

static bool
same_prefix(const struct in6_addr *a, const struct in6_addr *b, unsigned bits)
{
	unsigned bytes = bits / 8, odd = bits % 8;

	return memcmp(a, b, bytes) == 0 &&
	    (odd == 0 ||
		(a->s6_addr[bytes] ^ b->s6_addr[bytes]) >> (8 - odd) == 0);
}

bool
address_within(const struct in6_addr *address, const char *range)
{
	const char *slash = strchr(range, '/'), *bad;
	unsigned implied = strchr(range, ':') == NULL ? IPV4_AT * 8 : 0, bits;
	struct in6_addr first;
	char *text;
	bool within;

	if (slash == NULL)
		return false;
	text = xstrndup(range, (size_t)(slash - range));
	bits = (unsigned)strtonum(slash + 1, 0, 128 - implied, &bad);
	within = bad == NULL && address_parse(text, &first) &&
	    same_prefix(address, &first, implied + bits);
	free(text);
	return within;
}

bool
address_is_loopback(const struct in6_addr *address)
{
	return address_within(address, "127.0.0.0/8") ||
	    address_within(address, "0.0.0.0/32") ||
	    address_within(address, "::/127");
}

bool
address_is_public(const struct in6_addr *address)
{
	struct in6_addr real = *address;

	/* A NAT64 gateway goes on to the IPv4 address at the end. */
	if (address_within(address, "64:ff9b::/96"))
		real = address_of_bytes(AF_INET, &address->s6_addr[IPV4_AT]);

	for (size_t i = 0; i < nitems(not_public); i++)
		if (address_within(&real, not_public[i]))
			return false;
	return address_family(&real) == AF_INET ||
	    address_within(&real, "2000::/3");
}

void
addresses_add(struct addresses *list, const struct in6_addr *address)
{
	size_t at = list->n;

	if (list->n == ADDRESSES_MAX)
		return;
	while (at > 0 && address_family(address) == AF_INET &&
	    address_family(&list->v[at - 1]) == AF_INET6) {
		list->v[at] = list->v[at - 1];
		at--;
	}
	list->v[at] = *address;
	list->n++;
}
