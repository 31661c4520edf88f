/*
 * Operations of several jobs, which a kill can leave half done.  The worktree's
 * record names the one under way, so that the next engine finishes it, or says
 * in the chat that it did not happen.
 */

#ifndef ENGINE_UNFINISHED_H
#define ENGINE_UNFINISHED_H

#include "toyond/engine/task.h"

enum doing {
	DOING_NOTHING,
	DOING_ARCHIVE,
	DOING_RESTORE,
	DOING_LAND,
	DOING_AFTER_LAND,
	DOING_REMOVE,
	DOING_COUNT
};

struct unfinished {
	enum doing doing; /* stored */
	uint32_t task;
};

/* False if the record's word, which may be NULL, is none of ours. */
bool unfinished_load(struct unfinished *, const char *);
const char *unfinished_name(const struct unfinished *);

/*
 * Stores that the task is doing this to its worktree, until it ends.  If that
 * cannot be stored the task goes on, as it may be what frees the disk.
 */
void unfinished_begin(struct task *, enum doing);
void unfinished_task_ended(const struct task *);

/* For each worktree when the engine starts. */
void unfinished_resume(struct worktree *);

#endif
