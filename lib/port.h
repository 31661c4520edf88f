/* TCP ports: a socket's own, and a free one on a loopback that is shared. */

#ifndef LIB_PORT_H
#define LIB_PORT_H

/*
 * The port that is wanted, unless something listens there; and then one that
 * the kernel has free.  0 means failure, with errno set.
 */
unsigned port_free(unsigned wanted);

/* The port at our end of the socket, or 0 if it has none. */
unsigned port_of(int sock);

#endif
