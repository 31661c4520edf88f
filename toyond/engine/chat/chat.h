/*
 * The engine's end of a worktree's chat process, which is the transcript's only
 * writer.  It is started for whatever has to be written, and ends when idle.
 */

#ifndef ENGINE_CHAT_H
#define ENGINE_CHAT_H

#include "toyond/engine/task.h"

struct chat_link {
	struct chan *chan; /* NULL while there is no process */
	uint32_t spawn;	   /* the parent's name for the process */
	struct event *idle;
	unsigned crashes; /* since the last turn that ended */
	bool turn_due;	  /* it has been sent what may start one */
};

/* Makes the empty transcript.  Returns 0, or -1 with errno set. */
int chat_create(const struct worktree *);

/* Starts the process if there is none.  Returns 0, or -1 with errno set. */
int chat_wake(struct worktree *);

/* task_call, to the chat of the task's worktree. */
enum step chat_call(struct task *, struct msg *);

/* Rows for the transcript.  The first takes its fields. */
void chat_event(struct worktree *, const char *type, json_t *fields);
void chat_note(struct worktree *, const char *, ...) PRINTF_LIKE(2, 3);

/*
 * A note from Toyon.  It is stored, and the agent gets it with its next prompt.
 */
void chat_context(struct worktree *, const char *text);

/*
 * A step's call: sends a message to the task's worktree.  Takes fields, which
 * is NULL or has more for the user row.  With "from", a worktree's id, the
 * agent is told that it is not the user's.
 */
enum step chat_send(struct task *, const char *text, json_t *fields);

/* A step: waits until the rows so far are in the transcript. */
step_fn chat_flush;

void chat_forget(struct worktree *);

#endif
