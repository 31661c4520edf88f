/* TCP ports of loopback: binding one, finding a free one, a socket's own. */

#ifndef LIB_PORT_H
#define LIB_PORT_H

/* A socket bound to that family's loopback address, or -1 with errno set. */
int port_bind(int family, unsigned port);

/*
 * The port that is wanted, unless something listens there; and then one that
 * the kernel has free.  0 means failure, with errno set.
 */
unsigned port_free(unsigned wanted);

/* The port at our end of the socket, or 0 if it has none. */
unsigned port_of(int sock);

#endif
