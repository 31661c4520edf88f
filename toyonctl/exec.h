/* Running a command in a sandbox, with the user's streams and signals. */

#ifndef TOYONCTL_EXEC_H
#define TOYONCTL_EXEC_H

/* Returns the exit code.  Call it once. */
int exec_through(int door, const char *const *argv);

#endif
