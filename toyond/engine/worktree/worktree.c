/* Worktrees. */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/loop.h"
#include "lib/terms/home.h"
#include "lib/terms/mode.h"
#include "lib/terms/spec.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/chat/attachment.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/machine/remote.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/naming.h"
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

static const char *const phases[PHASE_COUNT] = { "preparing", "ready", "broken",
	"archived" };
static const char *const states[STATE_COUNT] = { "preparing", "idle", "working",
	"waiting", "failed", "archived" };

static int
index_of(const char *name, const char *const *names, int count)
{
	int i = 0;

	while (i < count && strcmp(names[i], name) != 0)
		i++;
	return i;
}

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

/* What is passed over at a load would be lost at the next save. */
static bool
extras_are_sound(json_t *record)
{
	static const struct json_shape shapes[] = { { "piece", JSON_STRING },
		{ "plan", JSON_STRING }, { "effort", JSON_STRING },
		{ "secret", JSON_STRING }, { "updated", JSON_INTEGER },
		{ "setup", JSON_INTEGER }, { "setupFailure", JSON_STRING },
		{ "review", JSON_OBJECT }, { "check", JSON_OBJECT },
		{ "landing", JSON_OBJECT }, { NULL } };
	json_t *comments = json_object_get(json_object_get(record, "review"),
		   "comments"),
	       *comment;
	size_t i;

	json_array_foreach(comments, i, comment)
		if (json_get_string(comment, "path") == NULL ||
		    json_get_string(comment, "text") == NULL)
			return false;
	return json_has_shape(record, shapes) &&
	    (comments == NULL || json_is_array(comments));
}

static const char *
load(const char *id, json_t *record)
{
	struct worktree w = { .id = (char *)id };
	const char *project, *mode, *phase;
	json_int_t created;
	json_t *rules;
	int busy;

	if (json_unpack(record, "{ss ss ss ss ss ss ss ss sI ss sb ss so}",
		"project", &project, "title", &w.title, "branch", &w.branch,
		"base", &w.base, "agent", &w.agent, "model", &w.model,
		"session", &w.session, "mode", &mode, "created", &created,
		"phase", &phase, "busy", &busy, "error", &w.error, "rules",
		&rules) == -1)
		return "a field is missing or damaged";
	if ((w.project = project_by_id(project)) == NULL) {
		if (text_is_id(project))
			strv_setenv(&orphans, id, project);
		return "its project's record is damaged or missing (if "
		       "missing, "
		       "opening the project makes it again)";
	}

	w.piece = (char *)json_get_string(record, "piece");
	w.plan = (char *)json_get_string(record, "plan");
	w.effort = (char *)json_get_string(record, "effort");
	w.mode = mode_find(mode);
	w.phase = index_of(phase, phases, PHASE_COUNT);
	w.created = created;
	w.updated = json_integer_value(json_object_get(record, "updated"));
	w.busy = busy;
	if (w.mode == MODE_COUNT || w.phase == PHASE_COUNT ||
	    !unfinished_load(&w.unfinished, json_get_string(record, "doing")) ||
	    !extras_are_sound(record) || !text_is_id(w.agent) ||
	    !spec_is_branch(w.branch) || !spec_is_branch(w.base) ||
	    !rules_from_json(&w.rules, rules))
		return "a field is damaged";

	review_load(&w.review, json_object_get(record, "review"));
	check_load(&w.check, json_object_get(record, "check"));
	landing_load(&w.landing, json_object_get(record, "landing"));
	where_set_secret(w.secret, json_get_string(record, "secret"));
	setup_load(&w.setup, json_object_get(record, "setup"),
	    json_get_string(record, "setupFailure"));
	if (w.phase == PHASE_PREPARING || w.unfinished.doing == DOING_REMOVE) {
		if (w.phase != PHASE_BROKEN)
			w.error = w.phase == PHASE_PREPARING ?
			    "Toyon stopped while it was being made" :
			    "Toyon stopped while it was being removed";
		w.phase = PHASE_BROKEN;
		w.unfinished.doing = DOING_REMOVE;
		w.busy = false;
	}
	batch.v[batch.n++] = adopt(&w);
	return NULL;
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

/* Whether the next engine must look at its chat and its commits. */
static bool
needs_waking(const struct worktree *w)
{
	return w->busy ||
	    (w->phase == PHASE_READY &&
		(w->chat.turn_due || w->sync.turn_unsynced));
}

static const char *
save_record(const struct worktree *w)
{
	return store_save(KIND, w->id,
	    json_pack("{sI so* so* ss ss so* so* so so ss so ss ss ss so so ss "
		      "sI "
		      "ss "
		      "sb so so ss* so*}",
		"updated", (json_int_t)w->updated, "review",
		review_to_record(&w->review), "landing",
		landing_to_record(&w->landing), "piece", w->piece, "secret",
		w->secret, "check", check_to_record(&w->check), "setup",
		setup_to_json(&w->setup), "plan", json_text(w->plan), "effort",
		json_text(w->effort), "project", w->project->id, "title",
		json_text(w->title), "branch", w->branch, "base", w->base,
		"agent", w->agent, "model", json_text(w->model), "session",
		json_text(w->session), "mode", mode_name(w->mode), "created",
		(json_int_t)w->created, "phase", phases[w->phase], "busy",
		needs_waking(w), "error", json_text(w->error), "rules",
		rules_to_json(&w->rules), "doing",
		unfinished_name(&w->unfinished), "setupFailure",
		w->setup.failure != NULL ? json_text(w->setup.failure) : NULL));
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

/* The mark goes first and comes last, so that it never hides one that is live.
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
	if ((why = note_outcome(w, save_record(w))) != NULL)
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
	struct card *card;

	while ((card = card_first(w->project, w, NULL)) != NULL)
		card_withdraw(card, NULL);
	attachment_forget(w);
	unlink(transcript);
	free(transcript);
}

/* A record that asks for the removal goes last, so that a kill orphans nothing.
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
	spare_sweep();
	TAILQ_REMOVE(&worktrees, w, entry);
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

static json_t *
unless_empty(const char *text)
{
	return json_text(*text != '\0' ? text : NULL);
}

json_t *
worktree_to_json(const struct worktree *w)
{
	char *files = worktree_files(w), *transcript = worktree_transcript(w);
	char *preview = where_preview(w), *remote = remote_preview(w);
	json_t *value =
	    json_pack("{ss so ss ss ss so ss so ss ss so so so so sI}", "id",
		w->id, "title",
		json_text(*w->title != '\0' ? w->title : "Untitled"), "project",
		w->project->root, "branch", w->branch, "base", w->base, "path",
		json_text(files), "agent", w->agent, "model",
		unless_empty(w->model), "mode", mode_name(w->mode), "state",
		states[worktree_state(w)], "error", unless_empty(w->error),
		"transcript", json_text(transcript), "preview",
		json_text(preview), "plan", unless_empty(w->plan), "created",
		(json_int_t)w->created);

	json_object_set_new(value, "effort", unless_empty(w->effort));
	json_object_set_new(value, "setupFailed",
	    json_boolean(w->setup.failure != NULL &&
		worktree_state(w) != STATE_ARCHIVED));
	json_object_set_new(value, "updated", json_integer(w->updated));
	json_object_set_new(value, "remotePreview", json_text(remote));
	review_describe(&w->review, value);
	json_object_set_new(value, "check", check_to_json(&w->check));
	json_object_set_new(value, "landing", landing_to_json(&w->landing));
	json_object_set(value, "pr",
	    w->landing.pull != NULL ? w->landing.pull : json_null());
	free(remote);
	free(preview);
	free(transcript);
	free(files);
	return value;
}
