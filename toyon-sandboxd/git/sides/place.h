/*
 * Giving a worktree the files, or the HEAD, of a commit that is outside.  Git
 * in the sandbox does the writing.  What is left out goes in the notes.
 */

#ifndef SANDBOXD_GIT_PLACE_H
#define SANDBOXD_GIT_PLACE_H

#include "toyon-sandboxd/git/worktree.h"

/*
 * Turns the files, which are as from has them, into those of to.  Protected
 * paths stay, and so does what is ignored before or after, or is not as from
 * has it.  Nothing is staged, and no ref moves.
 */
void place_files(struct worktree *, const char *from, const char *to);

/*
 * A path that to adds and where something ignored is, or NULL.  Git would write
 * over that, and no commit has its text.
 */
const char *place_find_ignored(const struct worktree *, const char *from,
    const char *to);

/* Moves HEAD's branch and the index, but no file. */
void place_head(const struct worktree *, const char *from, const char *to);

/* Writes out these paths, each ended by a NUL, as a commit has them. */
void place_paths(const struct worktree *, const char *commit,
    const struct buf *paths);

#endif
