/* The table of stand-in addresses. */

#include <sys/mman.h>

#include <string.h>
#include <unistd.h>

#include "lib/terms/host.h"
#include "lib/terms/net.h"
#include "toyond/egress/address.h"
#include "toyond/egress/grant.h"
#include "toyond/egress/names.h"

#define RANGE_SIZE 0x10000U

/* A name is safe for this many uses of others: long enough to connect to it. */
#define GRACE (NAMES_MAX / 4)

struct entry {
	uint64_t used; /* by the table's clock */

	/*
	 * The address, within the range.  It is the entry's index plus a
	 * multiple of NAMES_MAX that changes with each new name, so that a
	 * client that kept a forgotten name's address is not sent to another.
	 */
	uint16_t number;

	uint8_t grant;
	char name[HOST_MAX + 1];
};

struct names {
	uint64_t clock;
	uint32_t count;
	struct entry entries[NAMES_MAX];
};

struct names *
names_open(int fd)
{
	void *table;

	if (ftruncate(fd, sizeof(struct names)) == -1)
		return NULL;
	table = mmap(NULL, sizeof(struct names), PROT_READ | PROT_WRITE,
	    MAP_SHARED, fd, 0);
	return table == MAP_FAILED ? NULL : table;
}

void
names_close(struct names **names)
{
	if (*names != NULL)
		munmap(*names, sizeof(**names));
	*names = NULL;
}

static unsigned
worth(const struct names *names, const struct entry *entry)
{
	bool fresh = names->clock - entry->used < GRACE;

	if (entry->grant == GRANT_EXACT)
		return 3;
	return fresh ? 2 : entry->grant == GRANT_WILDCARD;
}

static struct entry *
least_worth(struct names *names)
{
	struct entry *least = &names->entries[0];

	for (size_t i = 1; i < NAMES_MAX; i++) {
		struct entry *entry = &names->entries[i];
		unsigned its = worth(names, entry),
			 lowest = worth(names, least);

		if (its < lowest ||
		    (its == lowest && entry->used < least->used))
			least = entry;
	}
	return least;
}

static struct entry *
add(struct names *names, const char *name, const struct strv *rules)
{
	struct entry *entry;

	if (names->count < NAMES_MAX) {
		entry = &names->entries[names->count];
		entry->number = (uint16_t)names->count++;
	} else {
		entry = least_worth(names);
	}

	entry->number += NAMES_MAX;
	entry->grant = (uint8_t)grant_find_any_port(rules, name);
	strlcpy(entry->name, name, sizeof(entry->name));
	return entry;
}

struct in6_addr
names_address(struct names *names, const char *name, const struct strv *rules)
{
	struct entry *entry = NULL;
	uint32_t ipv4;

	for (size_t i = 0; i < names->count && entry == NULL; i++)
		if (strcmp(names->entries[i].name, name) == 0)
			entry = &names->entries[i];
	if (entry == NULL)
		entry = add(names, name, rules);

	entry->used = ++names->clock;
	ipv4 = htonl(NET_STAND_INS + entry->number);
	return address_of_bytes(AF_INET, &ipv4);
}

/* How far into the range an address is; RANGE_SIZE or more if outside it. */
static uint32_t
number_of(const struct in6_addr *address)
{
	uint32_t ipv4;
	size_t len;

	if (address_family(address) != AF_INET)
		return RANGE_SIZE;
	memcpy(&ipv4, address_bytes(address, &len), sizeof(ipv4));
	return ntohl(ipv4) - NET_STAND_INS;
}

bool
names_in_range(const struct in6_addr *address)
{
	return number_of(address) < RANGE_SIZE;
}

const char *
names_find(struct names *names, const struct in6_addr *address)
{
	uint32_t number = number_of(address), index = number % NAMES_MAX;
	struct entry *entry = &names->entries[index];

	if (index >= names->count || entry->number != number)
		return NULL;
	entry->used = ++names->clock;
	return entry->name;
}

void
names_rank(struct names *names, const struct strv *rules)
{
	for (size_t i = 0; i < names->count; i++) {
		struct entry *entry = &names->entries[i];

		entry->grant = (uint8_t)grant_find_any_port(rules, entry->name);
	}
}
