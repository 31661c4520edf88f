/*
 * Fittings: what an agent's sandbox needs put in place for that agent, and
 * cannot change.  A path starts with ~/ for the stand-in home, or with ./ for
 * the worktree, or else is in the agent's state folder.
 */

#ifndef LIB_FITTING_H
#define LIB_FITTING_H

#include "lib/ipc/msg.h"

/* clang-format off */
enum fitting_kind {	/* its value */
	FIT_FILE,	/* the text of a read-only file */
	FIT_FOLDER,	/* none: it holds nothing but later fittings */
	FIT_USERS,	/* the ~/ path of a file or folder of the user's, which
			 * is shown read-only there and at the path */
	FIT_LOGIN,	/* a file in logins/A/, which the path links to */
	FIT_STATE,	/* a folder in the state folder, likewise */
	FIT_UNLISTED,	/* none: a folder of the worktree that cannot be listed */
	FIT_BLANK,	/* a word: a JSON file of the worktree that may have it
			 * reads as an empty object */
	FIT_KINDS
};
/* clang-format on */

struct fitting {
	enum fitting_kind kind;
	const char *path;
	const char *value;
};

/* A list of them is a strv, with three strings for each. */
void fitting_add(struct strv *, struct fitting);
size_t fitting_count(const struct strv *);
struct fitting fitting_at(const struct strv *, size_t index);

/* Marks the message bad if a kind is unknown, or a path leaves its folder. */
void fitting_get_all(struct msg *, struct strv *);

#endif
