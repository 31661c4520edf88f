/* The daemon's lock and its control socket, both in TOYON_HOME. */

#ifndef LIB_CONTROL_H
#define LIB_CONTROL_H

#include <sys/types.h>

#include <stdbool.h>

/*
 * Makes this process the daemon until it exits.  Returns 0, or -1 with errno
 * set, to EAGAIN if there is one already.  The holder must call none of the
 * next three: closing the file once more would give the lock up.
 */
int control_lock(void);

/* The process that holds the lock, or 0 if none does. */
pid_t control_daemon(void);

/* Whether any does, even one in another namespace, which has no number here. */
bool control_is_locked(void);

/* Returns when none does.  The daemon is the last of its processes to go. */
void control_await_exit(void);

/*
 * These return a blocking socket, or -1 with errno set, however long the path
 * is.  Only the lock's holder may listen.
 */
int control_listen(void);
int control_connect(void);

struct sockaddr_un;

/* Each system's part of those two: a socket that has been attached, or -1. */
int control_open(int (*attach)(int sock, const struct sockaddr_un *));

#endif
