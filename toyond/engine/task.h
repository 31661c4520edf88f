/*
 * A task is one piece of work, a client's request or the engine's own, written
 * as a list of steps.  A step never blocks: it goes on to the next, ends the
 * task, or leaves it to wait.
 */

#ifndef ENGINE_TASK_H
#define ENGINE_TASK_H

#include <sys/queue.h>

#include "lib/ipc/chan.h"
#include "lib/json.h"

struct task;
struct worktree;
struct project;

enum step {
	STEP_NEXT,
	STEP_WAIT,
	STEP_END
};

typedef enum step step_fn(struct task *);

/* Who hears how a task goes.  It, or any function, may be NULL. */
struct listener {
	void (*progress)(struct task *, const char *line);
	void (*failed)(struct task *, unsigned status, const char *why);
	void (*ended)(struct task *); /* last, however it went */
};

struct task {
	TAILQ_ENTRY(task) entry;
	uint32_t id;
	step_fn *const *step; /* the next to run; the list ends in NULL */
	const struct listener *listener;

	/* What it works on.  It fails if the worktree is removed. */
	json_t *args;
	struct project *project;
	struct worktree *worktree;

	/* From the last call: MSG_DONE's fields, or a failure put up with. */
	struct strv results;
	int fd;
	char *error;

	/* For steps to hand things on. */
	int door;
	uint64_t mark;

	/* If a client asked.  When it leaves, task_wake is given &client. */
	struct client *client;
	uint32_t request;
	bool reads_only; /* so it can end when the client leaves */

	const void *waits_for;
	bool calling;
	bool tolerant;
	bool repeated;
	struct event *wakeup;
};

TAILQ_HEAD(task_list, task);
extern struct task_list tasks;

/* The first step runs from the loop, so the caller can fill the task in. */
struct task *task_new(step_fn *const *, const struct listener *);

/* Ends it where it is.  Not for the task whose step is running. */
void task_free(struct task *);

/*
 * What a step can return besides STEP_NEXT and STEP_END.  status is HTTP's.
 * After task_wait the same step runs again, once task_wake is given the same
 * address.  task_continue puts other steps in the place of those that are left.
 */
enum step task_fail(struct task *, unsigned status, const char *, ...)
    PRINTF_LIKE(3, 4);
enum step task_fail_with(struct task *, unsigned status, char *why_to_free);
enum step task_wait(struct task *, const void *);
enum step task_continue(struct task *, step_fn *const *);

/* Goes on to the next step after so long. */
enum step task_pause(struct task *, unsigned milliseconds);

/*
 * Sends a request and frees it.  MSG_DONE leads to the next step.  MSG_FAILED
 * fails the task, unless task_tolerate came first: then the next step finds it
 * in error.  While *peer is NULL this is task_wait(task, peer).
 */
enum step task_call(struct task *, struct chan *const *peer, struct msg *);
void task_tolerate(struct task *);

/* After a task_call: the answer leads to the same step, and not to the next. */
void task_repeat(struct task *);

/*
 * A step to follow one whose call must not be left half done.  If that failed,
 * as it does when a process is killed, it is made a second time.
 */
step_fn task_once_more;

/* A result of the last call, or "" if there is no such. */
const char *task_result(const struct task *, size_t index);

/* A new array of them, from that one on. */
json_t *task_results_from(const struct task *, size_t first);

/* NULL once it has ended, which is when task_wake is given it. */
struct task *task_by_id(uint32_t id);
bool task_exists(uint32_t id);
void task_progress(struct task *, const char *line);
void task_wake(const void *);

/* Takes MSG_PROGRESS, MSG_DONE or MSG_FAILED from a peer. */
bool task_answer(struct chan *const *peer, struct msg *);

/* Whether a call to the peer is unanswered; and failing all that are. */
bool task_calls(struct chan *const *peer);
void task_peer_lost(struct chan *const *peer, const char *why);

/* Fails all tasks on a worktree that is about to be freed, but for one. */
void task_worktree_lost(const struct worktree *, const struct task *but);

#endif
