/* Descriptors.  All that are made here are closed on exec. */

#ifndef LIB_FD_H
#define LIB_FD_H

#include <stdbool.h>
#include <stddef.h>

/* Closes *fd unless it is -1, and sets it to -1.  Leaves errno as it was. */
void fd_close(int *fd);

/* These return 0, or -1 with errno set. */
int fd_socketpair(int pair[2]);
int fd_pipe(int ends[2]);
int fd_nonblock(int fd);
int fd_close_on_exec(int fd);
int fd_sync_disk(int fd); /* all of the file system that it is on */

/* How many bytes a pipe, socket or terminal has for us now; 0 on failure. */
size_t fd_waiting(int fd);

/* These return a descriptor, or -1 with errno set. */
int fd_accept(int listener);
int fd_memory_file(void);
int fd_tcp_socket(int family); /* like the first, it does not block */

/*
 * One descriptor is kept spare, so that a process that has run out can still
 * take a connection or a message, and say so.  fd_make_room spends it if need
 * be, and returns whether one more descriptor can be had.
 */
void fd_keep_spare(void);
bool fd_make_room(void);

/*
 * As fd_accept, but leaves some descriptors for the work that is under way.  A
 * connection beyond that is given to refuse, closed, and is ECONNREFUSED.
 */
int fd_admit(int listener, void (*refuse)(int sock));

/*
 * For a child just forked: makes fds[i] descriptor i, kept across exec, and
 * closes all others.  An entry of -1 becomes /dev/null.  Fatal on failure.
 */
void fd_arrange(const int *fds, size_t count);

/*
 * For a TCP socket that never leaves the machine, and those that it accepts.
 * Where BBR is the default, its pacing would halve their speed.
 */
void fd_unpaced(int);

#endif
