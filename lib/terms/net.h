/*
 * A worktree's network, as toyon-net builds it and egress serves it.
 *
 * It has no link to any other: every address is routed to itself.  A name is
 * given a stand-in address.  The first packet of each TCP connection that no
 * server of the worktree's would take waits in a queue until egress marks it.
 * The connection is then refused, or else handed to one of egress's listeners.
 */

#ifndef LIB_NET_H
#define LIB_NET_H

#define NET_RESOLVER "127.0.0.53"

/* Both from 198.18.0.0/15, which RFC 2544 keeps for tests. */
#define NET_STAND_INS 0xc6120000U /* 198.18.0.0/16 */
#define NET_OWN_IPV4 "198.19.0.1"

#define NET_OWN_IPV6 "fd00::1"

#define NET_QUEUE 0
#define NET_MARK_ALLOWED 1
#define NET_MARK_REFUSED 2

/* The descriptors of MSG_NET_PART.  No socket among them blocks. */
enum net_part {
	NET_PART_NAMES,	    /* a memory file for the table of stand-ins */
	NET_PART_DNS,	    /* UDP, at NET_RESOLVER */
	NET_PART_QUEUE,	    /* netlink: the packets that wait */
	NET_PART_SERVERS,   /* netlink: which ports the worktree listens on */
	NET_PART_LISTENER4, /* TCP: the allowed connections */
	NET_PART_LISTENER6, /* absent if the kernel has no IPv6 */
	NET_PARTS
};

#endif
