/*
 * The system's service manager: systemd, or launchd.  The functions that return
 * text return NULL on success, and otherwise why not, which the caller frees.
 */

#ifndef TOYONCTL_MANAGER_H
#define TOYONCTL_MANAGER_H

#include "lib/strv.h"

enum manager {
	MANAGER_NONE,
	MANAGER_USER,
	MANAGER_SYSTEM /* only root can stop it, and it restarts by itself */
};

/* Which runs the daemon of this TOYON_HOME.  It goes by files alone. */
enum manager manager_find(void);

/* The daemon may not be ready yet when this returns. */
char *manager_start(enum manager);
char *manager_stop(enum manager);

/* Where the user's service is described.  The caller frees. */
char *manager_file(void);

/* What that file says, for a daemon with this environment.  Caller frees. */
char *manager_describe(const struct strv *env);

/* Has the service in that file start at each login, or no longer. */
char *manager_enable(void);
void manager_disable(void);

/* For the user to read, after an install. */
extern const char manager_advice[];

#endif
