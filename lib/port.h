/* Finding a port on a loopback that all worktrees share. */

#ifndef LIB_PORT_H
#define LIB_PORT_H

/*
 * The port that is wanted, unless something listens there; and then one that
 * the kernel has free.  0 means failure, with errno set.
 */
unsigned port_free(unsigned wanted);

#endif
