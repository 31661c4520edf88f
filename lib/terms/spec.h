/*
 * All that toyon-sandboxd is told about a worktree.  It works out the mounts
 * from this by itself.  A string that does not apply is "".
 */

#ifndef LIB_SPEC_H
#define LIB_SPEC_H

#include "lib/ipc/msg.h"

/* How the name of every worktree's branch begins. */
#define SPEC_BRANCH_PREFIX "toyon/"

/* How the id of the worktree that doctor makes begins.  No other's can. */
#define SPEC_DOCTOR "doctor-"

struct spec {
	char *id;      /* of the worktree, or of an errand such as an install */
	char *project; /* its id */
	char *root;    /* the main checkout */
	char *gitdir;  /* the shared .git */
	char *branch;  /* both without refs/heads/ */
	char *base;

	/*
	 * Other projects' folders.  A change waits for a sandbox's next start.
	 */
	struct strv others;

	/* The user's rules, as clean paths. */
	struct strv read;
	struct strv write;
	struct strv sockets;

	/* For the agent's sandbox alone. */
	char *agent; /* its id */
	struct strv agent_read;
	struct strv fittings; /* as lib/terms/fitting.h has them */
	bool no_login;	      /* it is not shown logins/A */
	bool planning;	      /* it may not write the worktree, nor by a rule */

	/*
	 * For setup's alone: registries' host rules, and $NAMEs of variables.
	 */
	struct strv tokens;

	struct strv env;   /* NAME=value, for the project's own commands */
	struct strv hosts; /* as host_rule_clean writes them */
};

/* Here a NULL string goes as "". */
void spec_put(struct msg *, const struct spec *);

/* Marks the message bad if an id or a path is unfit.  Free it in any case. */
void spec_get(struct msg *, struct spec *);

/*
 * Enough of git's rules to keep a name from being an option or leaving refs/.
 */
bool spec_is_branch(const char *);

/* Whether a sandbox of this kind would be built the same from both. */
bool spec_same_walls(const struct spec *, const struct spec *,
    enum sandbox_kind);

void spec_free(struct spec *);

#endif
