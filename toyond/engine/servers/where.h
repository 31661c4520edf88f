/* The names, ports and URLs of a project's run entries. */

#ifndef ENGINE_WHERE_H
#define ENGINE_WHERE_H

#include "toyond/engine/project/settings.h"

#define SECRET_LEN 20

/* Declares entry, and sets it to each of the project's run entries in turn. */
#define RUN_FOREACH(entry, p)                                              \
	for (const struct setting_command *entry = (p)->settings.run.list; \
	     (entry) != NULL &&                                            \
	     (entry) < (p)->settings.run.list + (p)->settings.run.count;   \
	     (entry)++)

struct project;
struct worktree;

/* Keeps a stored secret that is sound, and makes one otherwise. */
void where_set_secret(char secret[SECRET_LEN + 1], const char *stored);

/* The project's run entry of that name, or NULL. */
const struct setting_command *where_entry(const struct project *,
    const char *name);

/* Its $PORT.  One with no sandbox is the project's, and needs no worktree. */
unsigned where_port(const struct project *, const struct worktree *,
    const struct setting_command *);

/* The caller frees.  The second is NULL if the worktree has no preview. */
char *where_url(const struct worktree *, const struct setting_command *);
char *where_preview(const struct worktree *);

/*
 * The SERVER-SECRET of an entry, and that of the preview, which is NULL if the
 * relay has none.  The caller frees.
 */
char *where_name(const struct worktree *, const struct setting_command *);
char *where_preview_name(const struct worktree *);

/* The entry and the worktree that a preview's name stands for, or NULL. */
const struct setting_command *where_resolve(const char *name,
    struct worktree **);

/* The NAME in a server's variables.  The caller frees. */
char *where_variable(const char *server);

/* Adds NAME_PORT, NAME_URL and VITE_NAME_URL for each entry. */
void where_add_env(const struct worktree *, struct strv *env);

/* The same for just those that have no sandbox, and so name no worktree. */
void where_add_machine_env(const struct project *, struct strv *env);

/* Adds the host rules by which those that have no sandbox are reached. */
void where_add_hosts(const struct project *, struct strv *hosts);

/* Tells the agent all that, with its next prompt, unless it has been told. */
void where_tell_agent(struct worktree *);

#endif
