/* The paths that differ between two commits or trees. */

#ifndef SANDBOXD_GIT_CHANGES_H
#define SANDBOXD_GIT_CHANGES_H

#include "toyon-sandboxd/git/git.h"

enum entry_mode {
	ENTRY_ABSENT = 0,
	ENTRY_FILE = 0100644,
	ENTRY_PROGRAM = 0100755,
	ENTRY_LINK = 0120000,
	ENTRY_GITLINK = 0160000
};

struct entry {
	unsigned mode;
	const char *id;
};

struct change {
	const char *path;
	struct entry from, to;
	struct change *next;
};

/* The head is diff-tree's ":MODE MODE ID ID STATUS". */
struct change *changes_parse(const char *head, const char *path);

/* NULL if there is none.  git must be outside. */
struct change *changes_between(const struct git *, const char *from,
    const char *to);

/* Makes the changes in an index, and leaves its other paths as they are. */
void changes_stage(const struct git *, const struct change *);

/* Whether its path is one that configures an agent or Toyon, in any folder. */
bool changes_configure(const struct change *);

#endif
