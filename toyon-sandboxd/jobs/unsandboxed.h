/* The one way to run a command that the user approved with "sandbox": false. */

#ifndef SANDBOXD_JOBS_UNSANDBOXED_H
#define SANDBOXD_JOBS_UNSANDBOXED_H

#include "lib/terms/spec.h"
#include "toyon-sandboxd/jobs/command.h"

/*
 * command_run, for a line of the approved settings, from the main checkout and
 * with no walls.  It sets the command's argv and folder.  The environment is
 * the daemon's and the command's own: never give it a worktree's spec->env,
 * which could steer the command to run what an agent wrote.
 */
int unsandboxed_run(const struct spec *, const char *line, struct command *);

#endif
