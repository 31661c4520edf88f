/* Each tab's WebSocket: who may have one, and how fast its streams may flow. */

#ifndef FRONT_SOCKET_H
#define FRONT_SOCKET_H

#include "toyond/front/frames.h"
#include "toyond/front/head.h"

/* Whether a request that the gate sent to the site asks for one. */
bool socket_is_wanted(const struct head *);

/* 0 if it may have one, or else a refusal's status and a constant *why. */
unsigned socket_admit(const struct head *, const char **why);

/* Takes the connection of a request that was admitted, and answers it. */
void socket_serve(int sock, const struct head *, bool remote);

/* Cuts off every tab at once.  Each must show the token again, and resume. */
void socket_close_all(enum frames_end, const char *why);

/* Cut off those that came by the remote name, or by that port. */
void socket_close_remote(void);
void socket_close_port(unsigned port);

#endif
