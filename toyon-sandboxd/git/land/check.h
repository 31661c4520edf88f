/* Running the project's own commands for a user who is watching. */

#ifndef SANDBOXD_GIT_CHECK_H
#define SANDBOXD_GIT_CHECK_H

#include "toyon-sandboxd/git/worktree.h"

struct outcome {
	int code;
	const char *output; /* the last few kilobytes */
};

/* Runs a line of the settings in a sandbox.  Its output goes as progress. */
struct outcome check_run(const struct spec *, enum sandbox_kind,
    const char *line);

#endif
