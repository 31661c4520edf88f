/* Cards. */

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/worktree.h"

#define KIND "cards"

struct card_list cards = TAILQ_HEAD_INITIALIZER(cards);

static void
card_free(struct card *c)
{
	free(c->id);
	free(c->text);
	strv_free(&c->options);
	json_decref(c->detail);
	free(c);
}

/* A worktree waits while it has a card, or while its project has. */
static void
announce(const struct card *c)
{
	struct worktree *w;

	events_cards();
	task_wake(c->project);
	TAILQ_FOREACH(w, &worktrees, entry)
		if (w == c->worktree ||
		    (c->worktree == NULL && w->project == c->project))
			task_wake(w);
}

static void
insert(struct card *c)
{
	struct card *newer;

	TAILQ_FOREACH(newer, &cards, entry)
		if (newer->created > c->created)
			break;
	if (newer != NULL)
		TAILQ_INSERT_BEFORE(newer, c, entry);
	else
		TAILQ_INSERT_TAIL(&cards, c, entry);
	announce(c);
}

/* No two cards have the same, or a restart could change their order. */
static int64_t
time_for_new(void)
{
	const struct card *c;
	int64_t now = store_now();

	TAILQ_FOREACH(c, &cards, entry)
		if (c->created == now)
			now++;
	return now;
}

json_t *
card_to_json(const struct card *c)
{
	return json_pack("{ss ss ss? ss so so sO sI}", "id", c->id, "project",
	    c->project->root, "worktree",
	    c->worktree != NULL ? c->worktree->id : NULL, "kind", c->kind->name,
	    "text", json_text(c->text), "options", json_texts(&c->options),
	    "detail", c->detail, "created", (json_int_t)c->created);
}

static const char *
load(const char *id, json_t *record)
{
	const char *project, *kind, *text;
	json_t *options, *detail;
	const char *worktree = json_get_string(record, "worktree");
	json_int_t created;
	struct card *c;

	if (json_unpack(record, "{ss ss ss so so sI}", "project", &project,
		"kind", &kind, "text", &text, "options", &options, "detail",
		&detail, "created", &created) == -1 ||
	    !json_is_object(detail))
		return "a field is missing or damaged";

	c = xcalloc(1, sizeof(*c));
	*c = (struct card){ .id = xstrdup(id),
		.kind = card_kind_find(kind),
		.project = project_by_id(project),
		.worktree = worktree != NULL ? worktree_by_id(worktree) : NULL,
		.text = xstrdup(text),
		.detail = json_incref(detail),
		.created = created };
	if (c->kind == NULL || c->project == NULL ||
	    (worktree != NULL && c->worktree == NULL) ||
	    !json_to_strv(options, &c->options)) {
		card_free(c);
		return "a field is damaged, or what it is about has gone";
	}
	insert(c);
	return NULL;
}

void
card_load_all(void)
{
	store_load(KIND, load);
}

static size_t
count_open(const struct worktree *w)
{
	const struct card *c;
	size_t count = 0;

	TAILQ_FOREACH(c, &cards, entry)
		count += c->worktree == w;
	return count;
}

static const char *
save(const struct card *c)
{
	json_t *record = card_to_json(c);

	json_object_set_new(record, "project", json_string(c->project->id));
	return store_save(KIND, c->id, record);
}

struct card *
card_raise(const char *kind, struct project *project, struct worktree *w,
    const char *text, const char *const *options, json_t *detail,
    const char **why)
{
	struct card *c = xcalloc(1, sizeof(*c));

	*c = (struct card){ .id = store_new_id(KIND),
		.kind = card_kind_find(kind),
		.project = project,
		.worktree = w,
		.text = xstrdup(text),
		.detail = detail,
		.created = time_for_new() };
	strv_extend(&c->options, options);

	if (w != NULL && count_open(w) >= CARDS_MAX)
		*why = "too many cards wait for the user already";
	else
		*why = save(c);
	if (*why != NULL) {
		card_free(c);
		return NULL;
	}

	insert(c);
	if (w != NULL)
		chat_event(w, "card",
		    json_pack("{ss ss so so}", "card", c->id, "kind", kind,
			"text", json_text(text), "options",
			json_texts(&c->options)));
	return c;
}

const char *
card_revise(struct card *c, const char *text, json_t *detail)
{
	xstrset(&c->text, text);
	json_decref(c->detail);
	c->detail = detail;
	announce(c);
	return save(c);
}

struct card *
card_first(const struct project *project, const struct worktree *w,
    const char *kind)
{
	struct card *c;

	TAILQ_FOREACH(c, &cards, entry)
		if (c->project == project && c->worktree == w &&
		    (kind == NULL || strcmp(c->kind->name, kind) == 0))
			break;
	return c;
}

bool
card_holds_up(const struct worktree *w)
{
	const struct card *c;

	TAILQ_FOREACH(c, &cards, entry)
		if (c->worktree == w && !(c->kind->aside && w->busy))
			break;
	return c != NULL;
}

struct card *
card_find(const char *prefix)
{
	struct card *c, *found = NULL;

	TAILQ_FOREACH(c, &cards, entry) {
		if (!text_starts(c->id, prefix))
			continue;
		if (found != NULL)
			return NULL;
		found = c;
	}
	return found;
}

struct card *
card_of(const struct task *t)
{
	struct card *c;

	TAILQ_FOREACH(c, &cards, entry)
		if (c->answering == t->id)
			break;
	return c;
}

static void
discard(struct card *c)
{
	TAILQ_REMOVE(&cards, c, entry);
	announce(c);
	card_free(c);
}

void
card_withdraw(struct card *c, const char *why)
{
	store_remove(KIND, c->id);
	if (c->worktree != NULL && why != NULL)
		chat_event(c->worktree, "answer",
		    json_pack("{ss sn so}", "card", c->id, "option", "text",
			json_text(why)));
	discard(c);
}

enum step
card_settle(struct task *t)
{
	struct card *c = card_of(t);
	const char *why;

	if (c == NULL)
		return task_fail(t, 409, "the question no longer stands");
	if ((why = store_remove(KIND, c->id)) != NULL)
		return task_fail(t, 500, "%s", why);

	if (c->worktree != NULL)
		chat_event(c->worktree, "answer",
		    json_pack("{ss ss ss*}", "card", c->id, "option",
			api_text(t, "option"), "text", api_text(t, "text")));
	discard(c);
	return STEP_NEXT;
}

void
card_withdraw_all(const struct project *p, const struct worktree *w,
    const char *why)
{
	struct card *c;

	while ((c = card_first(p, w, NULL)) != NULL)
		card_withdraw(c, why);
}
