/*
 * A process gives up what it does not need, in the manner of unveil(2) and
 * pledge(2).  There is no way back, and failure is fatal.
 */

#ifndef LIB_CONFINE_H
#define LIB_CONFINE_H

/*
 * Keeps a path and what is under it, for any of: r read, w write, c create and
 * remove, x execute.  A path that does not exist is passed over.  Nothing
 * changes until confine_pledge or confine_files.
 */
void confine_unveil(const char *path, const char *permissions);

/*
 * Closes all files that were not unveiled, drops root's powers, and has the
 * kernel refuse each class of system call that is not promised:
 *
 *	stdio	descriptors that it holds or is sent, memory, time, socketpairs
 *	rpath	opening files
 *	wpath	changing, making and removing them
 *	accept	connections on a listener that it was sent
 *	listen	listening on the bound sockets that it was started with
 *	inet	making IPv4 and IPv6 sockets, and connecting them
 *
 * No promise allows starting a program, signalling or tracing a process,
 * binding, or changing a mount or a file's owner or mode.
 */
void confine_pledge(const char *promises);

/* Only the first part of that, for a job that has to start programs. */
void confine_files(void);

/* 0 if files are not confined, or else the version of what confines them. */
unsigned confine_level(void);

#endif
