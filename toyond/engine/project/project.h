/* Projects: the repositories that the user has opened. */

#ifndef ENGINE_PROJECT_H
#define ENGINE_PROJECT_H

#include <sys/queue.h>

#include "toyond/engine/project/approval.h"
#include "toyond/engine/project/settings.h"
#include "toyond/engine/worktree/spare.h"

struct project {
	TAILQ_ENTRY(project) entry;
	char *id;
	char *root; /* the main checkout */
	char *gitdir;
	char *base; /* what was checked out there when it was last looked at */
	struct rules rules;
	struct settings settings; /* as the user last approved them */
	struct approval approval;
	struct spare spare;
	bool closed; /* so it is not listed */
	bool unsaved;
};

TAILQ_HEAD(project_list, project);
extern struct project_list projects;

void project_load_all(void);

struct project *project_by_id(const char *);
struct project *project_by_root(const char *);

/* Each of these two is to be followed by project_open. */
void project_move(struct project *, const char *root);

/* Makes a project again whose record was lost, if that id is free. */
void project_revive(const char *id, const char *root);

/*
 * Finds the project at root or makes it, opens it, and stores what has changed.
 * If that fails, returns NULL and sets *why as store_save does.
 */
struct project *project_open(const char *root, const char *gitdir,
    const char *base, const char **why);

/* As store_save. */
const char *project_save(const struct project *);

/* As the API shows it. */
json_t *project_to_json(const struct project *);

/*
 * Has its worktrees follow a move.  Any job would see to that, but the user's
 * own git, or a copy of TOYON_HOME, may come first.
 */
void project_relink(const struct project *);

#endif
