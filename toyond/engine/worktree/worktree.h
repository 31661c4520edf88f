/*
 * Worktrees: what is stored about each, and what the engine has going for it.
 */

#ifndef ENGINE_WORKTREE_H
#define ENGINE_WORKTREE_H

#include "toyond/engine/api/events.h"
#include "toyond/engine/chat/agent.h"
#include "toyond/engine/chat/chat.h"
#include "toyond/engine/project/project.h"
#include "toyond/engine/review/check.h"
#include "toyond/engine/review/landing.h"
#include "toyond/engine/review/review.h"
#include "toyond/engine/review/sync.h"
#include "toyond/engine/servers/services.h"
#include "toyond/engine/servers/where.h"
#include "toyond/engine/walls/refusals.h"
#include "toyond/engine/worktree/setup.h"
#include "toyond/engine/worktree/unfinished.h"

enum phase {
	PHASE_PREPARING,
	PHASE_READY,
	PHASE_BROKEN,	/* half made, and only good for removing */
	PHASE_ARCHIVED, /* it has no files; its chat and its work are kept */
	PHASE_COUNT
};

/* What the user is shown. */
enum worktree_state {
	STATE_PREPARING,
	STATE_IDLE,
	STATE_WORKING,
	STATE_WAITING,
	STATE_FAILED,
	STATE_ARCHIVED,
	STATE_COUNT
};

/*
 * task_wake is given a worktree whenever its state or its transcript changes.
 */
struct worktree {
	TAILQ_ENTRY(worktree) entry;

	/* Stored.  No string is NULL. */
	char *id;
	struct project *project;
	char *title;
	char *branch;
	char *base;
	char *agent;
	char *model;
	char *effort;
	char *session; /* the agent's name for the conversation */
	char *plan;    /* that was approved or handed to it, or "" */
	char *piece; /* the key of the handoff's that it was made for, or "" */
	enum mode mode;
	int64_t created; /* milliseconds since 1970 */
	int64_t updated; /* by a message, or the end of a turn */
	enum phase phase;
	bool busy;   /* in a turn, or with one queued */
	char *error; /* why it is broken, or why the last turn failed */
	struct rules rules;
	struct setup setup;   /* in part */
	struct review review; /* in part */
	struct check check;   /* in part */
	struct landing landing;
	struct unfinished unfinished;
	char secret[SECRET_LEN + 1]; /* in the names of its previews */

	bool unsaved;	     /* so saving is tried again */
	bool marked;	     /* as archived, in the store */
	bool awake;	     /* as far as the engine knows */
	bool removing;	     /* or being archived or restored */
	bool hooks_approved; /* when its agent was last started */
	struct chat_link chat;
	struct agent_run run;
	struct sync sync;
	struct refusals refusals;
	struct services services;
	struct told told;
	struct event *unseen; /* set while its servers are to run */
	char *told_where;     /* what the agent last heard of them, or NULL */
};

/*
 * Oldest first.  Those that were archived before the engine started join the
 * list only when worktree_read_archive is called, which finding one by id does.
 */
TAILQ_HEAD(worktree_list, worktree);
extern struct worktree_list worktrees;

void worktree_load_all(void);
void worktree_read_archive(void);

/* For one that was passed over as its project's record was missing. */
void worktree_revive_project(const char *id, const char *root);
void worktree_load_again(const char *id);

/* One that is preparing, and not yet stored.  title and model may be NULL. */
struct worktree *worktree_new(struct project *, const char *title,
    const char *agent, const char *model, enum mode);

struct worktree *worktree_by_id(const char *);

/* By its id or a unique prefix.  If NULL, the caller frees *why. */
struct worktree *worktree_find(const char *prefix, char **why);

/* As store_save.  It also wakes whoever waits for the worktree. */
const char *worktree_save(struct worktree *);

/*
 * Removes its record and its chat, fails every task on it but the one given,
 * and frees it.  Returns as store_remove does; after a failure it is still
 * there.
 */
const char *worktree_destroy(struct worktree *, struct task *);

/* The caller frees. */
char *worktree_files(const struct worktree *);
char *worktree_transcript(const struct worktree *);

enum worktree_state worktree_state(const struct worktree *);

/*
 * Fills in what is stored but the id, with strings that the record keeps.
 * Returns NULL, or what is wrong with the record.
 */
const char *worktree_from_record(struct worktree *, json_t *);

/* As it is stored, and as the API shows it.  The caller frees. */
json_t *worktree_to_record(const struct worktree *);
json_t *worktree_to_json(const struct worktree *);

/* The part of that which a table of many needs. */
json_t *worktree_to_brief(const struct worktree *);

#endif
