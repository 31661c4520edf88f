/*
 * Where things are.  TOYON_HOME holds:
 *
 *	token  agents.json  daemon.log[.old]  daemon.lock  control
 *	state/KIND/ID.json	the engine's records: projects, worktrees,
 *				archived, cards, keys, prefetched, remote,
 *				updates
 *	state/uploads/		attachments that wait for their message
 *	state/offers/A.json	what an agent last offered anywhere
 *	state/fly-NAME.toml	written anew for each deploy
 *	chats/PROJECT/ID.jsonl	transcripts
 *	chats/PROJECT/ID.files/	their attachments, and the agent's offers
 *	caches/PROJECT/		package caches
 *	logs/PROJECT/		the output of servers that have no sandbox
 *	agents/A/		installed adapters
 *	logins/A/		credentials
 *	locking/		a record for each git that may hold locks
 *	kept/ID/		files that outlast a released worktree
 *	worktrees/ID/files/	the working tree
 *	worktrees/ID/git/	its private git directory
 *	worktrees/ID/tmp/	its /tmp
 *	worktrees/ID/agent/	its agent's state
 *	worktrees/ID/logs/	its dev servers' output
 *	worktrees/ID/etc/	what Toyon writes for its sandboxes to read
 *	worktrees/ID/synced	as old as the start of the last whole exchange
 *				of refs; `syncing' until that has ended
 *
 * toyon-sandboxd/git/worktree.h has the rest of worktrees/ID/, and the refs.
 */

#ifndef LIB_HOME_H
#define LIB_HOME_H

#include "lib/cdefs.h"

#define HOME_DEFAULT_PORT 4141

/*
 * TOYON_HOME, or ~/.toyon.  The parent resolves it and sets the variable, so
 * in the daemon's processes the path is clean and has no link in it.
 */
const char *home_dir(void);

/* A path under that folder.  The caller frees. */
char *home_path(const char *, ...) PRINTF_LIKE(1, 2);

/* TOYON_PORT, or the default.  Fatal if it is not a port number. */
int home_port(void);

/* The user's home directory, as HOME gives it. */
const char *home_user(void);

/* The folder above bin and libexec, in an install and in the build alike. */
const char *home_prefix(void);

/* Toyon's own programs, found from the one that runs.  The caller frees. */
char *home_program(const char *name);

/* Where a sandbox finds one of those that run inside.  The caller frees. */
char *home_program_inside(const char *name);

/* Their folder there, on Linux. */
#define SYSTEM_LIBEXEC "/run/toyon"

#endif
