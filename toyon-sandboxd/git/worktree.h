/*
 * A worktree has two git directories.  Outside it is a linked worktree of the
 * user's repository; inside, a private directory borrows that repository's
 * objects.  Once it is made, the private one is changed only from inside, and
 * nothing that git says there is trusted.
 *
 * The user's repository holds, under refs/toyon/ID/:
 *
 *	last	the branch, when both sides last agreed on it
 *	base	the commit of the base that the protected paths come from
 *	shown	the work, as last shown
 *	landing	the work, as a landing last called it out
 *	pushed	what was last pushed for a pull request
 *	keep/	whatever the private directory may borrow, safe from git gc
 *	measured	the work, as last measured
 *	archive, staged	the work and the user's index, as last archived
 *	before/, after/	as checkpoint.h says
 *
 * Besides what lib/terms/home.h lists, and out of every sandbox's sight,
 * worktrees/ID/ holds:
 *
 *	lock	held by the job at work
 *	project	the path of the main checkout
 *	foreign	the repository has another's worktree under this id
 *	handed	the refs that were last handed in
 *	shallow	where the history that was handed in is cut off
 *	hooked	the hooks that were last handed in
 *	provided	the ignored paths that were copied, or that setup left
 *	modules	the submodules that were checked out
 *	linked	what protected links lead to
 *	copied	patterns for the untracked files that were copied in
 *	staged/	copies of those that are not in place yet
 *	spare	and index: see spare.h
 *	listing	the changes that were last counted
 *	noted	what the last sync had to say
 *	unsaid	notes that the user has yet to be given
 *	outer-hooks/	what the user's git runs among the files
 *	trial/	the checkout for the check before a landing
 *	main-tmp/	the /tmp of afterLand
 *	refilling, remaking, git-waiting/	during a repair
 *	displaced-X	what was in the way, and may be someone's work
 *	empty/	stands in for the files when git runs outside
 */

#ifndef SANDBOXD_GIT_WORKTREE_H
#define SANDBOXD_GIT_WORKTREE_H

#include "lib/terms/spec.h"
#include "toyon-sandboxd/git/git.h"

struct worktree {
	const struct spec *spec;
	const char *folder; /* worktrees/ID */
	const char *files;
	const char *private_dir;

	const char *branch; /* both with refs/heads/ */
	const char *base;

	struct git shared;   /* the user's repository, with no files */
	struct git checkout; /* the same, from the main checkout */
	struct git outer;    /* the linked worktree, blind to its files */
	struct git inner;    /* the private directory, in the work sandbox */
	struct git bulk;     /* the same, with more time */

	struct strv linked; /* as linked.c records them */

	const struct setting
	    *config;	 /* the user's, if the job has read it once for all */
	bool spare;	 /* so the repository must be left as it is */
	bool files_stay; /* so a checkout fills the index alone */

	struct strv notes; /* for the user */
	bool put_off;	   /* something waits for a later sync */
};

/* Nothing need be there yet. */
struct worktree *worktree_open(const struct spec *);

/* Waits for other jobs on this worktree, and keeps them out until closed. */
int worktree_lock(const struct worktree *);

/* The same for all jobs that change what a repository's worktrees share. */
int worktree_lock_project(const struct worktree *);

/* From here on the job writes only to the repository and to this folder. */
void worktree_confine(const struct worktree *, const char *folder);

/* worktrees/ID/NAME and refs/toyon/ID/NAME. */
char *worktree_path(const struct worktree *, const char *name);
char *worktree_ref(const struct worktree *, const char *name);

/* Whether a merge, a rebase or the like is half done in a git directory. */
bool worktree_midway(const char *git_dir);

#endif
