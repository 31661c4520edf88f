/* The dev servers that run in the sandbox, and where each listens. */

#ifndef SANDBOXD_WORKER_SERVERS_H
#define SANDBOXD_WORKER_SERVERS_H

#include <sys/types.h>

#include "lib/strv.h"

/* Notes a command that has started, if its environment makes it a server. */
void servers_started(pid_t, const struct strv *env);
void servers_reaped(pid_t);

/* As ports_find, for the server of that name. */
unsigned servers_connect(const char *name, int *sock);

/* The same for a port, if any server has it: not the agent, nor a debugger. */
unsigned servers_connect_port(unsigned port, int *sock);

/* Adds the name of each, and its port or 0. */
void servers_list(struct strv *);

#endif
