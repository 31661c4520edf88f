/*
 * Folders that the user names in a shell's startup files, which a daemon that
 * runs as a service has never read.  The files are read as text, and not run.
 */

#ifndef SANDBOXD_TOOLS_STARTUP_H
#define SANDBOXD_TOOLS_STARTUP_H

/* The absolute path that a line gives the variable, or NULL.  Never freed. */
const char *startup_path(const char *variable);

#endif
