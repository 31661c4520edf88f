/* The port to which a browser comes back at the end of a login. */

#ifndef TOYONCTL_CALLBACK_H
#define TOYONCTL_CALLBACK_H

/*
 * Until this process ends, has a child carry connections from that port of the
 * machine's loopback through a DOOR_SERVICES, which it takes.  Warns if the
 * port is taken, since a login may have other ways.
 */
void callback_forward(unsigned port, int door);

#endif
