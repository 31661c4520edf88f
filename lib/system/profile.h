/*
 * A profile for Seatbelt, the sandbox of macOS.  Making one asks nothing of the
 * system, so it is built and tested on Linux too.
 *
 * Of the rules that match, the last decides.  But a rule for one operation
 * (file-write-unlink) outranks those for its family (file-write*) wherever it
 * stands, so such rules are put last, where both readings agree.
 */

#ifndef LIB_PROFILE_H
#define LIB_PROFILE_H

#include "lib/buf.h"
#include "lib/strv.h"

struct profile {
	struct buf text;
	struct strv parameters; /* name, value, name, value... */
};

/* Refuses everything, and also what Seatbelt's own default leaves open. */
void profile_begin(struct profile *);

/*
 * Adds a rule, in which each @ stands for the path.  The path goes in as a
 * parameter, so nothing in it is ever read as part of the profile.
 */
void profile_add(struct profile *, const char *rule, const char *path);

/*
 * The whole profile for confine_pledge, or with NULL for confine_files.
 * unveiled holds a path and its permissions by turns.
 */
struct profile profile_for_promises(const char *promises,
    const struct strv *unveiled);

void profile_free(struct profile *);

#endif
