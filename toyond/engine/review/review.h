/* What the engine keeps for reviewing a worktree, and its checkpoints. */

#ifndef ENGINE_REVIEW_H
#define ENGINE_REVIEW_H

#include "toyond/engine/task.h"

struct review {
	/* Stored.  The pointers are NULL until there is something to say. */
	char *group;  /* shared by variants: the id of the first */
	char *commit; /* the last snapshot, and how far it is from the base */
	json_int_t files, added, removed;
	bool conflict;	  /* a merge or the like had stopped half done */
	json_t *comments; /* an array, as the API shows it */

	uint32_t turn; /* the last to have a checkpoint, since Toyon started */
	struct task *checkpoint; /* that the chat is waiting for */
	unsigned measuring;	 /* snapshots that are due or under way */
	bool touched; /* by this turn's tools, since the last one began */
	struct event *following;
	uint32_t sending; /* the task that is sending the comments */
};

/* For the worktree's record; NULL if there is nothing to store. */
void review_load(struct review *, json_t *);
json_t *review_to_record(const struct review *);

/* Adds "group", "changes", "conflict" and "comments". */
void review_describe(const struct review *, json_t *worktree);

/* Takes a turn's checkpoint, and answers the chat however that goes. */
void review_checkpoint(struct worktree *, uint32_t turn);

/* Each has a snapshot taken shortly, to measure it.  The step does not wait. */
void review_after_turn(struct worktree *);
step_fn review_measure;

/*
 * A turn's tools are followed too, with one snapshot for any number of them,
 * but only while /events has a reader.  The second is for when it gains one.
 */
void review_touched(struct worktree *);
void review_follow(struct worktree *);

/*
 * Stores the measures that some jobs' results start with, if they have a
 * commit.  The second also makes notes of the results from first on.
 */
#define REVIEW_MEASURES 5
void review_record(struct task *);
void review_tell(struct task *, size_t first);

/* Steps of making a worktree: the arguments "from" and "carry". */
step_fn review_check_source, review_bring, review_brought;

void review_forget(struct review *);

#endif
