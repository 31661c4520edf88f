/* The list of worktrees: loading, finding, saving and destroying each. */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/loop.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/chat/attachment.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/naming.h"
#include "toyond/engine/worktree/sweep.h"
#include "toyond/engine/worktree/worktree.h"

#define KIND "worktrees"

/* An empty record of this kind says that a start need not read the other. */
#define MARK "archived"

#define RETRY_MS 5000

struct worktree_list worktrees = TAILQ_HEAD_INITIALIZER(worktrees);

static struct strv unread;
static struct strv orphans; /* ID=PROJECT */

/* What has been read, but is not in the list yet. */
static struct {
	struct worktree **v;
	size_t n;
} batch;

/* Makes a worktree with its own copies of the strings in fields. */
static struct worktree *
adopt(const struct worktree *fields)
{
	struct worktree *w = xcalloc(1, sizeof(*w));
	char **strings[] = { &w->id, &w->title, &w->branch, &w->base, &w->agent,
		&w->model, &w->effort, &w->session, &w->plan, &w->piece,
		&w->error };

	*w = *fields;
	if (w->updated < w->created)
		w->updated = w->created;
	for (size_t i = 0; i < nitems(strings); i++)
		*strings[i] = xstrdup(*strings[i] != NULL ? *strings[i] : "");
	return w;
}

static void
release(struct worktree *w)
{
	rules_free(&w->rules);
	free(w->id);
	free(w->title);
	free(w->branch);
	free(w->base);
	free(w->agent);
	free(w->model);
	free(w->effort);
	free(w->session);
	free(w->plan);
	free(w->piece);
	free(w->error);
	free(w->told_where);
	free(w->setup.failure);
	free(w);
}

static void
insert(struct worktree *w)
{
	struct worktree *older;

	TAILQ_FOREACH_REVERSE(older, &worktrees, worktree_list, entry)
		if (older->created <= w->created)
			break;
	if (older != NULL)
		TAILQ_INSERT_AFTER(&worktrees, older, w, entry);
	else
		TAILQ_INSERT_HEAD(&worktrees, w, entry);
}

/* What was being made or removed at a stop is only good for removing. */
static void
note_if_broken(struct worktree *w)
{
	if (w->phase != PHASE_PREPARING && w->unfinished.doing != DOING_REMOVE)
		return;
	if (w->phase != PHASE_BROKEN)
		w->error = w->phase == PHASE_PREPARING ?
		    "Toyon stopped while it was being made" :
		    "Toyon stopped while it was being removed";
	w->phase = PHASE_BROKEN;
	w->unfinished.doing = DOING_REMOVE;
	w->busy = false;
}

static const char *
load(const char *id, json_t *record)
{
	struct worktree w = { .id = (char *)id };
	const char *project = json_get_string(record, "project");
	const char *why = worktree_from_record(&w, record);

	if (why == NULL) {
		note_if_broken(&w);
		batch.v[batch.n++] = adopt(&w);
	} else if (project != NULL && text_is_id(project) &&
	    project_by_id(project) == NULL)
		strv_setenv(&orphans, id, project);
	return why;
}

static int
by_age(const void *a, const void *b)
{
	int64_t one = (*(struct worktree *const *)a)->created;
	int64_t other = (*(struct worktree *const *)b)->created;

	return (one > other) - (one < other);
}

/* Empties the list of ids. */
static void
load_these(struct strv *ids, bool marked)
{
	if (ids->n == 0)
		return;
	batch.v = xcalloc(ids->n, sizeof(struct worktree *));
	batch.n = 0;
	STRV_FOREACH(id, ids)
		store_load_one(KIND, id, load);

	qsort(batch.v, batch.n, sizeof(struct worktree *), by_age);
	for (size_t i = 0; i < batch.n; i++) {
		batch.v[i]->marked = marked;
		insert(batch.v[i]);
	}
	free(batch.v);
	strv_free(ids);
}

void
worktree_load_all(void)
{
	struct strv all = { 0 }, marks = { 0 }, live = { 0 };
	size_t at = 0;

	store_list(KIND, &all);
	store_list(MARK, &marks);
	strv_sort(&all);
	strv_sort(&marks);
	STRV_FOREACH(id, &all) {
		while (at < marks.n && strcmp(marks.v[at], id) < 0)
			at++;
		if (at < marks.n && strcmp(marks.v[at], id) == 0)
			strv_add(&unread, id);
		else
			strv_add(&live, id);
	}
	load_these(&live, false);
	strv_free(&marks);
	strv_free(&all);
}

void
worktree_read_archive(void)
{
	load_these(&unread, true);
}

void
worktree_revive_project(const char *id, const char *root)
{
	if (worktree_by_id(id) == NULL && strv_getenv(&orphans, id) != NULL)
		project_revive(strv_getenv(&orphans, id), root);
}

void
worktree_load_again(const char *id)
{
	struct strv ids = { 0 };

	if (worktree_by_id(id) != NULL || strv_getenv(&orphans, id) == NULL)
		return;
	strv_add(&ids, id);
	load_these(&ids, store_has(MARK, id));
}

static const char *
unmark(struct worktree *w)
{
	const char *why = w->marked ? store_remove(MARK, w->id) : NULL;

	w->marked = why != NULL;
	return why;
}

static void
save_again(int fd, short what, void *arg)
{
	struct worktree *w;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->unsaved && worktree_save(w) != NULL)
			break;
}

/* Nothing tells when a disk has room again. */
static const char *
note_outcome(struct worktree *w, const char *why)
{
	static struct event *retry;

	if ((w->unsaved = why != NULL)) {
		if (retry == NULL)
			retry = loop_timer(save_again, NULL);
		loop_after(retry, RETRY_MS);
	}
	return why;
}

/*
 * The mark goes first and comes last, so that it never hides one that is live.
 */
const char *
worktree_save(struct worktree *w)
{
	bool at_rest = w->phase == PHASE_ARCHIVED &&
	    w->unfinished.doing == DOING_NOTHING;
	const char *why;

	task_wake(w);
	events_stored(w);
	if (!at_rest && (why = unmark(w)) != NULL)
		return why;
	why = store_save(KIND, w->id, worktree_to_record(w));
	if (note_outcome(w, why) != NULL)
		return why;
	if (at_rest && !w->marked)
		w->marked = store_save(MARK, w->id, json_object()) == NULL;
	return NULL;
}

struct worktree *
worktree_new(struct project *project, const char *title, const char *agent,
    const char *model, enum mode mode)
{
	char *id = spare_take(project), *branch = naming_branch(title, id);
	struct worktree *w;

	w = adopt(&(struct worktree){ .id = id,
	    .project = project,
	    .title = (char *)title,
	    .branch = branch,
	    .base = project->base,
	    .agent = (char *)agent,
	    .model = (char *)model,
	    .mode = mode,
	    .created = store_now() });
	insert(w);
	where_set_secret(w->secret, NULL);
	free(branch);
	free(id);
	return w;
}

struct worktree *
worktree_by_id(const char *id)
{
	struct worktree *w;

	if (strv_has(&unread, id))
		worktree_read_archive();
	TAILQ_FOREACH(w, &worktrees, entry)
		if (strcmp(w->id, id) == 0)
			break;
	return w;
}

struct worktree *
worktree_find(const char *prefix, char **why)
{
	struct worktree *w, *found = NULL;

	for (size_t i = 0; i < unread.n; i++)
		if (text_starts(unread.v[i], prefix))
			worktree_read_archive();

	TAILQ_FOREACH(w, &worktrees, entry) {
		if (!text_starts(w->id, prefix))
			continue;
		if (found != NULL) {
			*why = xasprintf("both %s and %s start with \"%s\"; "
					 "give more of the id",
			    found->id, w->id, prefix);
			return NULL;
		}
		found = w;
	}
	if (found == NULL && store_fault(KIND, prefix) != NULL)
		*why = xasprintf("%s.  The worktree's files are under "
				 "%s/worktrees",
		    store_fault(KIND, prefix), home_dir());
	else if (found == NULL)
		*why = xasprintf("there is no worktree \"%s\"; "
				 "toyonctl ls lists them",
		    prefix);
	return found;
}

static void
remove_belongings(struct worktree *w)
{
	char *transcript = worktree_transcript(w);

	card_withdraw_all(w->project, w, NULL);
	attachment_forget(w);
	unlink(transcript);
	free(transcript);
}

/*
 * A record that asks for the removal goes last, so that a kill orphans nothing.
 */
const char *
worktree_destroy(struct worktree *w, struct task *survivor)
{
	const char *why = unmark(w);
	bool doomed = w->unfinished.doing == DOING_REMOVE;

	if (why == NULL && doomed)
		remove_belongings(w);
	if (why != NULL || (why = store_remove(KIND, w->id)) != NULL)
		return why;
	if (!doomed)
		remove_belongings(w);

	agent_end(w, "the worktree was removed");
	chat_forget(w);
	sync_forget(w);
	review_forget(&w->review);
	check_forget(&w->check);
	landing_forget(&w->landing);
	refusals_forget(w);
	supervisor_forget(w);
	task_worktree_lost(w, survivor);
	survivor->worktree = NULL;

	events_removed(w);
	sweep_soon();
	TAILQ_REMOVE(&worktrees, w, entry);
	release(w);
	return NULL;
}

char *
worktree_files(const struct worktree *w)
{
	return home_path("worktrees/%s/files", w->id);
}

char *
worktree_transcript(const struct worktree *w)
{
	return home_path("chats/%s/%s.jsonl", w->project->id, w->id);
}

enum worktree_state
worktree_state(const struct worktree *w)
{
	if (w->phase == PHASE_PREPARING)
		return STATE_PREPARING;
	if (w->setup.due)
		return approval_awaited(w->project) ? STATE_WAITING :
						      STATE_PREPARING;
	if (w->phase == PHASE_ARCHIVED)
		return STATE_ARCHIVED;
	if (card_holds_up(w))
		return STATE_WAITING;
	if (w->busy)
		return STATE_WORKING;
	return *w->error != '\0' ? STATE_FAILED : STATE_IDLE;
}
