/* The parts of the job that looks at a project.  Each adds findings. */

#ifndef SANDBOXD_PROJECT_GATHER_H
#define SANDBOXD_PROJECT_GATHER_H

#include "lib/terms/findings.h"
#include "lib/terms/spec.h"

/*
 * Env files, dependencies, and what .worktreeinclude names.  The first sets git
 * looking, and the second takes what it returned.
 */
struct query *gather_begin_untracked(const struct spec *);
void gather_untracked(const struct spec *, struct query *, struct strv *found);

/* What configures agents in the commit that a ref names. */
void gather_agents(const struct spec *, const char *ref, struct strv *found);

/* The hosts that an install needs, and the user's tokens for them. */
void gather_registries(const struct spec *, struct strv *found);

#endif
