/* The system calls that no sandbox may make. */

#ifndef SANDBOXD_WALLS_FILTER_H
#define SANDBOXD_WALLS_FILTER_H

/* Writes the seccomp program to a descriptor.  Failure is fatal. */
void filter_write(int fd);

#endif
