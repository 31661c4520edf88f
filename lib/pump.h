/*
 * Carries bytes both ways between two sockets.  The end of one direction is
 * passed on while the other continues.  A pump holds memory only for what a
 * slow reader has yet to take.
 */

#ifndef LIB_PUMP_H
#define LIB_PUMP_H

struct pump;

/*
 * Takes both sockets, which must not block.  When both directions have ended,
 * or a socket has failed, done is called from the loop and must free the pump.
 */
struct pump *pump_new(int a, int b, void (*done)(void *arg), void *arg);

/*
 * Closes the sockets, frees *pump unless NULL, and sets it to NULL.  Unless
 * both directions ended well the peers get a reset, so that neither takes a
 * part for the whole.
 */
void pump_free(struct pump **);

/* Closes a socket in that way, and sets *sock to -1, unless it is already. */
void pump_reset(int *sock);

#endif
