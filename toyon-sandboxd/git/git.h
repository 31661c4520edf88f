/*
 * Running git, outside or in a sandbox.  No hook runs, no replace ref counts
 * and no upkeep starts.  Only jobs use this folder, so nothing that a function
 * in it returns is ever freed, and what cannot be done fails the job.
 *
 * An id of "" stands for no commit, as on a branch that has none yet.
 */

#ifndef SANDBOXD_GIT_GIT_H
#define SANDBOXD_GIT_GIT_H

#include "toyon-sandboxd/jobs/command.h"

/* The config that git reads inside is the agent's, and can make it hang. */
#define GIT_BRIEF_SECONDS 20
#define GIT_BULK_SECONDS 1800

/* A repository, and the way to run git on it. */
struct git {
	const char *folder;
	const char *dir;   /* NULL has git find it from the folder */
	const char *index; /* NULL for the usual one */

	bool inside;
	enum sandbox_kind sandbox;
	bool bulk;  /* the time that it needs grows with the files */
	bool hooks; /* inside only */
};

/* Drops the variables that would lead git to another repository. */
void git_clean_environment(void);

/* The same, and from then on neither the job nor its git can write. */
void git_confine_to_reading(void);

/* Runs any program where this git would run.  Returns the exit code. */
int git_run_program(const struct git *, struct command *);

/* Runs git with the command's streams.  Returns its exit code, if it exits. */
int git_run(const struct git *, struct command *, const char *const *args);

/* The same, but it must succeed. */
void git_must(const struct git *, struct command *, const char *const *args);

/* These return the output less its last newline.  git_try may return NULL. */
char *git_ask(const struct git *, ...) ENDS_IN_NULL;
char *git_try(const struct git *, ...) ENDS_IN_NULL;

/* All the output for this input, which may be NULL. */
struct buf git_pipe(const struct git *, const struct buf *, ...) ENDS_IN_NULL;

/*
 * For a git that takes no input, and no lock outside a sandbox: begin it, do
 * something else meanwhile, and end it.  The endings return what git_ask,
 * git_try and git_pipe would.
 */
struct query *git_begin(const struct git *, ...) ENDS_IN_NULL;
char *git_end_ask(struct query *);
char *git_end_try(struct query *);
struct buf git_end_pipe(struct query *);

/* Returns text that is an object's full id, and fails on any other. */
const char *git_id(const char *text);

/* The commit that a name stands for, or "". */
const char *git_commit(const struct git *, const char *name);

const char *git_tree(const struct git *, const char *commit);
const char *git_empty_tree(const struct git *);

/* Whether commit is tip or one of its ancestors.  "" is in every history. */
bool git_contains(const struct git *, const char *tip, const char *commit);

/* The ref that HEAD names, or "" if it is detached. */
const char *git_head(const struct git *);

/* Each field of output that -z ended with NULs, then NULL.  Start *at at 0. */
const char *git_field(const struct buf *, size_t *at);

#endif
