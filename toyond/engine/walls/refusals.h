/* Connections that egress refused, grouped so that they cannot flood a chat. */

#ifndef ENGINE_REFUSALS_H
#define ENGINE_REFUSALS_H

#include "lib/buf.h"
#include "lib/ipc/msg.h"
#include "lib/json.h"

struct worktree;

struct refusals {
	struct refusal *list; /* the latest last */
	size_t count;
	unsigned told; /* rows since the user last spoke */
};

/* Takes the socket. */
void refusals_meet_egress(int sock);
void refusals_tell_egress(struct msg *);

/* Counts one, and gives it a row in the chat unless it has had one. */
void refusals_add(struct worktree *, const char *host, unsigned port,
    const char *why);

/* The user has spoken or changed a rule: each host is worth one row again. */
void refusals_renew(struct worktree *);

/*
 * Adds a line for each of the last few since that time, with how to allow it.
 */
void refusals_blame(const struct worktree *, int64_t since, struct buf *advice);

/* Whether such a refusal gets no row. */
bool refusals_are_muted(const struct worktree *, const char *host,
    unsigned port);

/* A new array for the API. */
json_t *refusals_to_json(const struct worktree *);

void refusals_forget(struct worktree *);

#endif
