/* The compilers, runtimes and version managers that the user installed. */

#ifndef SANDBOXD_TOOLS_TOOLCHAINS_H
#define SANDBOXD_TOOLS_TOOLCHAINS_H

#include "toyon-sandboxd/walls/boundary.h"

struct toolchains {
	struct boundary *boundary;
	struct strv shown; /* what is there inside, as the tools spell it */
	struct strv bins;  /* what a shell's startup file would put on PATH */
};

/*
 * Shows each known toolchain in its known place.  The caller frees the lists.
 */
void toolchains_show_known(struct toolchains *);

/* Shows the toolchain, if any, that was unpacked around this folder on PATH. */
void toolchains_show_around(struct toolchains *, const char *bin);

#endif
