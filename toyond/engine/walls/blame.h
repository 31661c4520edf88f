/* Which of the sandbox's walls, if any, a failed command ran into. */

#ifndef ENGINE_BLAME_H
#define ENGINE_BLAME_H

#include "lib/buf.h"

/*
 * Adds a line for each wall that the command's last output points to, with the
 * way to allow it.  home is the user's, own is Toyon's folder, and root is the
 * main checkout.
 */
void blame_output(struct buf *advice, const char *output, const char *home,
    const char *own, const char *root);

#endif
