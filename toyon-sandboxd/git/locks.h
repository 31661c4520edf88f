/*
 * The lock files of a git that was killed.  Git writes no owner in them, so
 * while one of Toyon's gits may hold any, a record in TOYON_HOME/locking says
 * where it works, and from when until when it lived.
 *
 * A lock is removed only if it was last changed in that time, has stood for a
 * second, is open in no program, and no git that could have made it is still
 * running.
 */

#ifndef SANDBOXD_GIT_LOCKS_H
#define SANDBOXD_GIT_LOCKS_H

#include <stdbool.h>
#include <stdint.h>

/* Names the git directory that all the project's checkouts share. */
void locks_init(const char *git_dir);

/* The records' folder, which is made if it can be. */
const char *locks_folder(void);

/*
 * Clears what killed jobs left in this git directory, or with NULL in the
 * project's, and records that locks are about to be taken there.  Unless the
 * work is lengthy, SIGTERM waits for locks_end: git is not ready for a signal
 * at the moment that it makes a lock.  Pairs of calls may nest.
 */
void locks_begin(const char *git_dir, bool lengthy);
void locks_end(void);

/* To be called each second in between. */
void locks_pulse(void);

/* Clears what killed jobs left in any repository. */
void locks_clear_all(void);

/* Only sandboxes use a private directory, so a lock there needs no record. */
void locks_clear_private(const char *id);

/*
 * Whether a running git was started between so many milliseconds ago.  On Linux
 * an older one counts too, if its command is one that takes locks late.
 */
bool locks_git_runs(int64_t youngest, int64_t oldest);

/*
 * Whether any process has the file open for writing, as libgit2 has its locks.
 */
bool locks_is_open(int folder, const char *name);

/*
 * Whether Java has run in a worktree's sandboxes for so many milliseconds: JGit
 * holds its locks closed.  On macOS any Java counts.
 */
bool locks_java_runs(const char *id, int64_t youngest);

#endif
