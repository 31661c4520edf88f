/* What is kept of a worktree's landings, and asking after its pull request. */

#include <ctype.h>
#include <stdlib.h>

#include "lib/terms/order.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/worktree.h"

#define CHECKS_MAX 200

void
landing_load(struct landing *l, json_t *record)
{
	json_to_strv(json_object_get(record, "order"), &l->order);
	if (l->order.n != ORDER_COUNT)
		strv_free(&l->order);
	l->pull = json_incref(json_object_get(record, "pull"));
}

json_t *
landing_to_record(const struct landing *l)
{
	if (l->order.n == 0 && l->pull == NULL)
		return NULL;
	return json_pack("{so sO*}", "order", json_texts(&l->order), "pull",
	    l->pull);
}

void
landing_forget(struct landing *l)
{
	strv_free(&l->order);
	json_decref(l->pull);
	free(l->progress);
}

/* A command's output is indented, and too much for every tab to be told. */
void
landing_note_progress(const struct task *t, const char *line)
{
	struct worktree *w = t->worktree;

	if (w == NULL || w->landing.task != t->id || *line == ' ')
		return;
	xstrset(&w->landing.progress, line);
	events_look();
}

json_t *
landing_to_json(const struct landing *l)
{
	return json_text(task_exists(l->task) ? l->progress : NULL);
}

/* GitHub has two kinds of check, each with its own names for things. */
static const char *
first_of(const json_t *object, const char *const *keys)
{
	const char *text;

	for (; *keys != NULL; keys++)
		if ((text = json_get_string(object, *keys)) != NULL &&
		    *text != '\0')
			return text;
	return NULL;
}

static json_t *
lower(const char *text)
{
	char *copy = xstrdup(text != NULL ? text : "");
	json_t *value;

	for (char *at = copy; *at != '\0'; at++)
		*at = (char)tolower((unsigned char)*at);
	value = json_text(*copy != '\0' ? copy : NULL);
	free(copy);
	return value;
}

static json_t *
checks_of(const json_t *rollup)
{
	json_t *checks = json_array();

	for (size_t i = 0; i < json_array_size(rollup) && i < CHECKS_MAX; i++) {
		const json_t *c = json_array_get(rollup, i);

		json_array_append_new(checks,
		    json_pack("{so so so}", "name",
			json_text(first_of(c, ARGV("name", "context"))),
			"state",
			lower(first_of(c,
			    ARGV("conclusion", "state", "status"))),
			"url",
			json_text(first_of(c,
			    ARGV("detailsUrl", "targetUrl")))));
	}
	return checks;
}

json_t *
landing_note_pull(struct worktree *w, const char *text)
{
	json_t *gh = json_loads(text, 0, NULL);

	json_decref(w->landing.pull);
	w->landing.pull = json_pack("{so sO? so sb so so sI}", "url",
	    json_text(json_get_string(gh, "url")), "number",
	    json_object_get(gh, "number"), "state",
	    lower(json_get_string(gh, "state")), "draft",
	    json_get_flag(gh, "isDraft"), "review",
	    lower(json_get_string(gh, "reviewDecision")), "checks",
	    checks_of(json_object_get(gh, "statusCheckRollup")), "time",
	    (json_int_t)store_now());
	json_decref(gh);
	worktree_save(w);
	return json_incref(w->landing.pull);
}

static enum step
ask(struct task *t)
{
	return sandboxd_job(t, "pull-request", NULL);
}

static enum step
reply(struct task *t)
{
	return client_reply(t,
	    landing_note_pull(t->worktree, task_result(t, 0)));
}

step_fn *const op_pull_request[] = { SURVEY_IF_ASLEEP, ask, reply, NULL };
