/* IP addresses.  An IPv4 address is held as ::ffff:a.b.c.d throughout. */

#ifndef EGRESS_ADDRESS_H
#define EGRESS_ADDRESS_H

#include <sys/socket.h>

#include <netinet/in.h>

#include <stdbool.h>

#define ADDRESSES_MAX 16

struct addresses {
	struct in6_addr v[ADDRESSES_MAX];
	size_t n;
};

/* From the 4 or 16 bytes of an address of this family. */
struct in6_addr address_of_bytes(int family, const void *);

/* Its family, and its bytes as that family has them. */
int address_family(const struct in6_addr *);
const void *address_bytes(const struct in6_addr *, size_t *len);

/* Sets *port too, unless port is NULL. */
struct in6_addr address_of_socket(const struct sockaddr *, unsigned *port);

/* Returns the length of the socket address. */
socklen_t address_to_socket(const struct in6_addr *, unsigned port,
    struct sockaddr_storage *);

/* Reads an address in full, with or without brackets round one of IPv6. */
bool address_parse(const char *, struct in6_addr *);

/* The address as host_clean spells it.  The caller frees. */
char *address_to_host(const struct in6_addr *);

/* Whether it is in a range such as 10.0.0.0/8.  False if that is no range. */
bool address_within(const struct in6_addr *, const char *range);

/* 0.0.0.0 and :: count, since a connection to them goes there. */
bool address_is_loopback(const struct in6_addr *);

/* Whether it means the same machine to everyone on the Internet. */
bool address_is_public(const struct in6_addr *);

/* Adds it unless the list is full.  IPv4 comes first: it works more often. */
void addresses_add(struct addresses *, const struct in6_addr *);

#endif
