/*
 * Remote access: the name that the user chose, whether the policy lets it in,
 * and which worktrees have the ports.  The front is told of every change.
 */

#ifndef ENGINE_REMOTE_H
#define ENGINE_REMOTE_H

#include "lib/terms/remote.h"
#include "toyond/engine/project/settings.h"
#include "toyond/engine/task.h"

void remote_load(void);

/*
 * Stores the choice; name is clean, or "" with REMOTE_OFF.  tailscale is the
 * target that toyonctl gave tailscale serve and has yet to take back, or NULL.
 * Returns as store_save does.
 */
const char *remote_choose(const char *name, enum remote_form,
    const char *tailscale);

/* What is in force: off, unless the policy is known and allows the choice. */
const struct remote *remote_in_force(void);

/* Works that out afresh, for a new front or a new policy. */
void remote_enforce(void);

/* With ports, gives it one: a free one, or else the one longest unused. */
void remote_lend(struct worktree *);

/* Its preview has been asked for. */
void remote_touch(const struct worktree *);

/* A server's URL under the remote name, and the preview's: NULL, or to free. */
char *remote_url(const struct worktree *, const struct setting_command *);
char *remote_preview(const struct worktree *);

/* As GET /remote has it. */
json_t *remote_to_json(void);

/* For doctor.  Returns whether all is well.  The caller frees *detail. */
bool remote_check(char **detail);

#endif
