/* The settings card, and what the user last said to it. */

#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "lib/path.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/project/hooks.h"
#include "toyond/engine/worktree/affected.h"
#include "toyond/engine/worktree/worktree.h"

#define KIND "settings"
#define EARLIER_HOOKS_MAX (64 * KB)

json_t *
approval_given(const struct project *p)
{
	return p->approval.declined ? NULL : p->approval.offer;
}

bool
approval_awaited(const struct project *p)
{
	return p->approval.offer == NULL && card_first(p, NULL, KIND) != NULL;
}

static void
put_in_force(struct project *p)
{
	json_t *offer = approval_given(p), *file;
	const char *name;

	settings_free(&p->settings);
	strv_free(&p->approval.tokens);

	settings_from_json(&p->settings, json_object_get(offer, "settings"));
	if (offer_opens_hosts(offer))
		json_object_foreach(json_object_get(offer, "hosts"), name, file)
			strv_add(&p->settings.allow.of[RULE_HOST], name);
	json_object_foreach(json_object_get(offer, "tokens"), name, file)
		strv_add(&p->approval.tokens, name);
}

void
approval_load(struct project *p, const json_t *record)
{
	p->approval.offer = json_incref(json_object_get(record, "offer"));
	p->approval.declined = !json_is_false(json_object_get(record,
	    "declined"));
	json_to_strv(json_object_get(record, "hooks"), &p->approval.hooks);
	put_in_force(p);
}

json_t *
approval_to_json(const struct project *p)
{
	return json_pack("{sO* sb so}", "offer", p->approval.offer, "declined",
	    p->approval.declined, "hooks", json_texts(&p->approval.hooks));
}

static json_t *
setting(const json_t *offer, const char *key)
{
	return json_object_get(json_object_get(offer, "settings"), key);
}

/* Whether anything that a running process was given has been taken back. */
static bool
takes_back(const json_t *before, const json_t *after)
{
	json_t *had = json_object_get(setting(before, "allow"), "env");

	return before != NULL &&
	    (after == NULL ||
		(json_array_size(had) > 0 &&
		    !json_equal(had,
			json_object_get(setting(after, "allow"), "env"))));
}

static void
list_hooks(struct strv *hooks, const json_t *offer, const struct strv *earlier)
{
	size_t bytes = 0;

	json_to_strv(json_object_get(offer, "agents"), hooks);
	STRV_FOREACH(line, earlier)
		if ((bytes += strlen(line)) < EARLIER_HOOKS_MAX)
			strv_add_once(hooks, line);
}

/* Stores the answer, and notes the worktrees for approval_enforce. */
static enum step
decide(struct task *t, json_t *offer, bool declined)
{
	struct project *p = t->project;
	struct approval before = p->approval;
	json_t *was = approval_given(p);
	struct worktree *w;
	const char *why;

	p->approval.offer = offer;
	p->approval.declined = declined;
	p->approval.hooks = (struct strv){ 0 };
	if (!declined)
		list_hooks(&p->approval.hooks, offer, &before.hooks);
	if ((why = project_save(p)) != NULL) {
		strv_free(&p->approval.hooks);
		p->approval = before;
		return task_fail(t, 500, "%s", why);
	}

	json_object_set_new(t->args, "stop",
	    json_boolean(takes_back(was, approval_given(p))));
	json_incref(offer);
	json_decref(before.offer);
	strv_free(&before.hooks);
	put_in_force(p);
	task_wake(p);
	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->project == p && w->awake)
			affected_add(t, w);
	return STEP_NEXT;
}

static void
withdraw(struct project *p)
{
	struct card *card = card_first(p, NULL, KIND);

	if (card != NULL)
		card_withdraw(card, NULL);
}

static enum step
ask(struct task *t, json_t *offer)
{
	struct project *p = t->project;
	struct card *old = card_first(p, NULL, KIND);
	const char *why;
	char *text;

	if (old != NULL && offer_same(old->detail, offer))
		return STEP_NEXT;

	/*
	 * Under a new id, so that no answer lands on what the user never saw.
	 */
	text = offer_text(path_name(p->root), offer, approval_given(p));
	if (card_raise(KIND, p, NULL, text, ARGV("approve", "decline"),
		json_incref(offer), &why) != NULL &&
	    old != NULL)
		card_withdraw(old, NULL);
	free(text);
	return why == NULL ? STEP_NEXT : task_fail(t, 500, "%s", why);
}

static enum step
review(struct task *t)
{
	json_t *offer = json_object_get(t->args, "offer");
	const struct approval *last = &t->project->approval;

	if (!offer_same(offer, last->offer) && !offer_same(offer, NULL))
		return ask(t, offer);

	withdraw(t->project);
	return offer_same(offer, last->offer) ? STEP_NEXT :
						decide(t, NULL, true);
}

enum step
approval_review(struct task *t)
{
	enum step next = review(t);

	if (next == STEP_NEXT && card_first(t->project, NULL, KIND) != NULL)
		task_progress(t,
		    approval_awaited(t->project) ?
			"The project's settings wait for your answer; toyonctl "
			"cards shows them." :
			"The project's settings have changed, and your last "
			"answer holds until you give another; toyonctl cards "
			"shows them.");
	return next;
}

/* What is approved unseen is shown all the same. */
static enum step
approve(struct task *t, json_t *offer)
{
	struct project *p = t->project;
	char *text = offer_text(path_name(p->root), offer, approval_given(p));
	enum step next = decide(t, offer, false);

	json_object_set_new(t->args, "approved", json_text(text));
	free(text);
	if (next == STEP_NEXT)
		withdraw(p);
	return next;
}

enum step
approval_at_open(struct task *t)
{
	json_t *offer = json_object_get(t->args, "offer"), *remark;
	size_t i;

	if (offer_same(offer, approval_given(t->project)) ||
	    offer_same(offer, NULL)) {
		json_array_foreach(json_object_get(offer, "remarks"), i, remark)
			task_progress(t, json_string_value(remark));
		return review(t);
	}
	if (!api_flag(t, "approve"))
		return api_flag(t, "again") ? ask(t, offer) : review(t);

	return approve(t, offer);
}

enum step
approval_enforce(struct task *t)
{
	struct worktree *w = affected_next(t);

	if (w == NULL)
		return STEP_NEXT;

	hooks_check_again(w);
	return affected_enforce(t, w, api_flag(t, "stop"));
}

static void
log_mistake(struct task *t, unsigned status, const char *why)
{
	log_warnx("%s: %s", t->project->root, why);
}

void
approval_review_soon(struct project *p)
{
	static step_fn *const steps[] = { SURVEY, SETTINGS_REVIEW, spare_want,
		NULL };
	static const struct listener listener = { .failed = log_mistake };

	task_new(steps, &listener)->project = p;
}

static enum step
take_answer(struct task *t)
{
	return decide(t, card_of(t)->detail,
	    strcmp(api_text(t, "option"), "approve") != 0);
}

step_fn *const approval_answer[] = { take_answer, card_settle, approval_enforce,
	card_reply, NULL };
