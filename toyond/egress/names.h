/*
 * The names that a worktree has asked for, and their stand-in addresses.  The
 * table is in a file, so that it outlives this process.  When it is full a name
 * is forgotten: never one that a rule spells out, and not an allowed one before
 * those that are refused.
 */

#ifndef EGRESS_NAMES_H
#define EGRESS_NAMES_H

#include <netinet/in.h>

#include "lib/strv.h"

#define NAMES_MAX 2048

struct names;

/* Maps a file that is empty or holds a table.  NULL, with errno, on failure. */
struct names *names_open(int fd);

/* Unmaps *names unless NULL, and sets it to NULL. */
void names_close(struct names **);

/* Gives a clean name its address, which stays the same while it is known. */
struct in6_addr names_address(struct names *, const char *name,
    const struct strv *rules);

/* Whether the address is in the range that stand-ins come from. */
bool names_in_range(const struct in6_addr *);

/* The name that it stands for, or NULL.  Good until the next names_address. */
const char *names_find(struct names *, const struct in6_addr *);

/* Says that the rules have changed. */
void names_rank(struct names *, const struct strv *rules);

#endif
