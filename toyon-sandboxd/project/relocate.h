/*
 * Installed packages name the folder that they were installed in.  Left as they
 * are, those names would have a worktree run the main checkout's code.
 */

#ifndef SANDBOXD_PROJECT_RELOCATE_H
#define SANDBOXD_PROJECT_RELOCATE_H

#include "lib/strv.h"

struct relocation {
	struct strv from; /* each spelling of the main checkout */
	const char *to;
	const char *store; /* the project's own for pnpm, less its version */
};

/* Whether a file may hold such names, by its name and its folder's. */
bool relocate_concerns(const char *parent, const char *name);

/*
 * The text of that file, or a link's target, as it must be.  The caller frees.
 */
char *relocate_text(const struct relocation *, const char *name,
    const char *text);

#endif
