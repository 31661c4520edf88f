/* What the engine keeps for reviewing a worktree, and its checkpoints. */

#include <stdlib.h>
#include <string.h>

#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/worktree/worktree.h"

/* One that runs may have begun too early, and the next covers all others. */
#define MEASURING_MAX 2

/* Between a tool's end, or the last snapshot's, and the next snapshot. */
#define FOLLOW_MS 500

void
review_load(struct review *r, json_t *record)
{
	json_t *comments = json_object_get(record, "comments");
	const char *commit;

	xstrset(&r->group, json_get_string(record, "group"));
	r->conflict = json_get_flag(record, "conflict");
	if (json_is_array(comments))
		r->comments = json_incref(comments);
	if (json_unpack(record, "{s{ss sI sI sI}}", "changes", "commit",
		&commit, "files", &r->files, "added", &r->added, "removed",
		&r->removed) == 0)
		r->commit = xstrdup(commit);
}

static json_t *
measures(const struct review *r)
{
	if (r->commit == NULL)
		return json_null();
	return json_pack("{so sI sI sI}", "commit", json_text(r->commit),
	    "files", r->files, "added", r->added, "removed", r->removed);
}

json_t *
review_to_record(const struct review *r)
{
	if (r->group == NULL && r->commit == NULL && r->comments == NULL)
		return NULL;
	return json_pack("{ss* so sO* so*}", "group", r->group, "changes",
	    measures(r), "comments", r->comments, "conflict",
	    r->conflict ? json_true() : NULL);
}

void
review_describe(const struct review *r, json_t *worktree)
{
	json_object_set_new(worktree, "group", json_text(r->group));
	json_object_set_new(worktree, "changes", measures(r));
	json_object_set_new(worktree, "conflict", json_boolean(r->conflict));
	json_object_set_new(worktree, "comments",
	    json_integer((json_int_t)json_array_size(r->comments)));
}

void
review_forget(struct review *r)
{
	loop_free(&r->following);
	free(r->group);
	free(r->commit);
	json_decref(r->comments);
}

void
review_record(struct task *t)
{
	struct review *r = &t->worktree->review;
	const char *commit = task_result(t, 0);
	json_int_t files = strtoll(task_result(t, 1), NULL, 10);
	json_int_t added = strtoll(task_result(t, 2), NULL, 10);
	json_int_t removed = strtoll(task_result(t, 3), NULL, 10);
	bool conflict = *task_result(t, 4) != '\0';

	if (*commit == '\0' ||
	    (r->commit != NULL && strcmp(r->commit, commit) == 0 &&
		r->files == files && r->added == added &&
		r->removed == removed && r->conflict == conflict))
		return;

	if (r->commit != NULL || files > 0)
		supervisor_files_changed(t->worktree);
	xstrset(&r->commit, commit);
	r->files = files;
	r->added = added;
	r->removed = removed;
	r->conflict = conflict;
	events_stale("changes", t->worktree);
	worktree_save(t->worktree);
}

void
review_tell(struct task *t, size_t first)
{
	for (size_t i = first; i < t->results.n; i++) {
		chat_note(t->worktree, "%s", task_result(t, i));
		task_progress(t, task_result(t, i));
	}
}

/* The task's mark is the turn, or 0 for none. */
static enum step
job_for_turn(struct task *t, const char *job)
{
	char *turn = xasprintf("%.0llu", (unsigned long long)t->mark);
	enum step next = sandboxd_job(t, job, ARGV(turn));

	free(turn);
	return next;
}

static enum step
take_checkpoint(struct task *t)
{
	return job_for_turn(t, "checkpoint");
}

static void
checkpoint_failed(struct task *t, unsigned status, const char *why)
{
	if (t->worktree != NULL)
		chat_note(t->worktree,
		    "Turn %u has no checkpoint, so it cannot be rewound: %s",
		    (unsigned)t->mark, why);
}

static void
checkpoint_ended(struct task *t)
{
	struct worktree *w = t->worktree;

	if (w == NULL || w->review.checkpoint != t)
		return;
	w->review.checkpoint = NULL;
	events_stale("changes", w);
	chan_send_empty(w->chat.chan, MSG_CHECKPOINT_DONE, (uint32_t)t->mark);
}

void
review_checkpoint(struct worktree *w, uint32_t turn)
{
	static step_fn *const steps[] = { take_checkpoint, NULL };
	static const struct listener listener = { .failed = checkpoint_failed,
		.ended = checkpoint_ended };
	struct task *t = w->review.checkpoint;

	/* A chat that has crashed asks again. */
	if (t != NULL) {
		w->review.checkpoint = NULL;
		task_free(t);
	}
	w->review.checkpoint = t = task_new(steps, &listener);
	t->worktree = w;
	t->mark = w->review.turn = turn;
}

static enum step
measure(struct task *t)
{
	const struct worktree *w = t->worktree;

	if (w->phase != PHASE_READY || w->removing)
		return STEP_END;
	return job_for_turn(t, "measure");
}

static enum step
record(struct task *t)
{
	review_record(t);
	return STEP_NEXT;
}

static void
measured(struct task *t)
{
	if (t->worktree != NULL) {
		t->worktree->review.measuring--;
		task_wake(t->worktree);
		review_follow(t->worktree);
	}
}

/* A failure goes unsaid: the next checkpoint or review meets the same. */
static void
measure_soon(struct worktree *w, uint32_t turn)
{
	static step_fn *const steps[] = { measure, record, NULL };
	static const struct listener listener = { .ended = measured };
	struct task *t;

	if (w->review.measuring == MEASURING_MAX)
		return;
	w->review.measuring++;
	t = task_new(steps, &listener);
	t->worktree = w;
	t->mark = turn;
}

static void
follow(int fd, short what, void *arg)
{
	struct worktree *w = arg;

	if (w->review.touched && w->review.measuring == 0 && w->busy) {
		w->review.touched = false;
		measure_soon(w, 0);
	}
}

void
review_follow(struct worktree *w)
{
	struct review *r = &w->review;

	if (!r->touched || !events_are_read())
		return;
	if (r->following == NULL)
		r->following = loop_timer(follow, w);
	if (!evtimer_pending(r->following, NULL))
		loop_after(r->following, FOLLOW_MS);
}

void
review_touched(struct worktree *w)
{
	w->review.touched = true;
	review_follow(w);
}

void
review_after_turn(struct worktree *w)
{
	w->review.touched = false;
	if (w->review.turn != 0)
		measure_soon(w, w->review.turn);
	w->review.turn = 0;
}

enum step
review_measure(struct task *t)
{
	events_stale("changes", t->worktree);
	measure_soon(t->worktree, 0);
	return STEP_NEXT;
}

enum step
review_check_source(struct task *t)
{
	if (api_flag(t, "carry") && api_text(t, "from") != NULL)
		return task_fail(t, 400,
		    "uncommitted work is carried onto the commit that it was "
		    "made on; leave out the branch");
	return STEP_NEXT;
}

static bool
has_source(const struct task *t)
{
	return t->error == NULL &&
	    (api_flag(t, "carry") || api_text(t, "from") != NULL);
}

enum step
review_bring(struct task *t)
{
	const char *from = api_text(t, "from");

	if (!has_source(t))
		return STEP_NEXT;
	task_tolerate(t);
	return sandboxd_job(t, "bring", ARGV(from != NULL ? from : ""));
}

enum step
review_brought(struct task *t)
{
	const char *group = json_get_string(t->args, "group");

	if (group != NULL)
		xstrset(&t->worktree->review.group,
		    *group != '\0' ? group : t->worktree->id);
	if (has_source(t)) {
		review_record(t);
		if (*task_result(t, REVIEW_MEASURES) != '\0')
			t->worktree->setup.touched = true;
		review_tell(t, REVIEW_MEASURES + 1);
	}
	return STEP_NEXT;
}
