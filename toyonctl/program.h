/* Running one of the user's programs, or the daemon, and waiting for it. */

#ifndef TOYONCTL_PROGRAM_H
#define TOYONCTL_PROGRAM_H

/* It gets those three streams (-1 for none) and no more.  Returns its code. */
int program_run(const char *const *argv, const int streams[3]);

#endif
