/* Answers to a worktree's DNS questions.  None is ever passed on. */

#ifndef EGRESS_DNS_H
#define EGRESS_DNS_H

#include <stdint.h>

#include "lib/buf.h"
#include "toyond/egress/names.h"

#define DNS_PACKET_MAX 512

/*
 * Puts the answer in an empty buf, or nothing if the packet deserves none.
 * Every name has one IPv4 address, its stand-in, whether it is allowed or not:
 * the refusal comes with the connection, when the port is known.
 */
void dns_answer(const uint8_t *packet, size_t len, struct names *,
    const struct strv *rules, struct buf *out);

#endif
