/*
 * The steps that build a worktree's network, which lib/terms/net.h describes.
 * None returns if it fails.  A descriptor that one returns is the caller's.
 */

#ifndef SANDBOXD_NET_STEPS_H
#define SANDBOXD_NET_STEPS_H

#include <stdbool.h>

/* Moves this process into a user namespace and a network of its own. */
void namespace_enter(void);

/* Gives the network its interfaces, addresses and routes. */
void links_make(bool ipv6);

bool sockets_have_ipv6(void);
int sockets_dns(void);
int sockets_listener(int family);

/* The listeners' addresses, where the filter sends allowed connections. */
#define LISTENER_IPV4 "127.0.0.53"
#define LISTENER_IPV6 "::1"
#define LISTENER_PORT 1

/* The socket that waiting packets come to, and the rules that send them. */
int filter_queue(void);
void filter_load(void);

/* Tells the dispatcher "cannot WHAT: WHY", and exits. */
_Noreturn void step_fail(const char *what, const char *why);

/* Returns result.  If it is -1, fails with the text of errno. */
int step_check(int result, const char *what);

#endif
