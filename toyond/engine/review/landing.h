/* What is kept of a worktree's landings. */

#ifndef ENGINE_LANDING_H
#define ENGINE_LANDING_H

#include "toyond/engine/task.h"

struct landing {
	/* Stored. */
	struct strv order; /* from its check until it is carried out */
	json_t *pull;	   /* its pull request when last asked, or NULL */

	uint32_t task;	/* the last to have had the project's turn for it */
	char *progress; /* what that task last said */
};

/* For the worktree's record; NULL if there is nothing to store. */
void landing_load(struct landing *, json_t *);
json_t *landing_to_record(const struct landing *);

/* Finishes one that was cut short, with nobody waiting. */
void landing_resume(struct worktree *);

/* Stores what gh said.  Returns it as the API shows it, in a new reference. */
json_t *landing_note_pull(struct worktree *, const char *text);

/* Keeps a task's line of progress, if it is the landing's own. */
void landing_note_progress(const struct task *, const char *line);

/* That line while a landing is under way, or else null. */
json_t *landing_to_json(const struct landing *);

void landing_forget(struct landing *);

#endif
