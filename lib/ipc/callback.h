/* The port to which a browser comes back at the end of a login. */

#ifndef LIB_CALLBACK_H
#define LIB_CALLBACK_H

/* A listener on the machine's loopback, or -1 with errno set. */
int callback_listen(unsigned port);

/* Passes its connections to the same port behind a DOOR_SERVICES. */
_Noreturn void callback_serve(int listener, unsigned port, int door);

#endif
