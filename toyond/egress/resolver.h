/*
 * Looking hosts up as the machine does: in /etc/hosts, then by the servers of
 * /etc/resolv.conf.  The dispatcher reads both afresh for each lookup.  Egress
 * could not: its leave to read a file would end when the file is replaced.
 */

#ifndef EGRESS_RESOLVER_H
#define EGRESS_RESOLVER_H

#include "lib/ipc/chan.h"
#include "toyond/egress/address.h"

struct lookup;

/* The list is empty if the host was not found. */
typedef void resolver_done(void *arg, const struct addresses *);

/*
 * Looks up a clean host.  Calls done once, from the loop, after which the
 * lookup must not be used.
 */
struct lookup *resolver_lookup(const char *host, resolver_done *, void *arg);

/* Sees to it that done is not called, unless *lookup is NULL, as it then is. */
void resolver_forget(struct lookup **);

/* The channel to the dispatcher, or NULL while there is none. */
void resolver_set_reader(struct chan *);

/* Handles MSG_RESOLVER. */
bool resolver_handle_files(void *, struct msg *);

#endif
