/* A worktree as JSON: as it is stored, and as the API shows it. */

#include <stdlib.h>
#include <unistd.h>

#include "lib/terms/mode.h"
#include "lib/terms/spec.h"
#include "lib/text.h"
#include "toyond/engine/machine/remote.h"
#include "toyond/engine/worktree/worktree.h"

static const char *const phases[PHASE_COUNT] = { "preparing", "ready", "broken",
	"archived" };
static const char *const states[STATE_COUNT] = { "preparing", "idle", "working",
	"waiting", "failed", "archived" };

/* What is passed over at a load would be lost at the next save. */
static bool
extras_are_sound(json_t *record)
{
	static const struct json_shape shapes[] = { { "piece", JSON_STRING },
		{ "plan", JSON_STRING }, { "effort", JSON_STRING },
		{ "secret", JSON_STRING }, { "updated", JSON_INTEGER },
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

static void
load_parts(struct worktree *w, json_t *record)
{
	review_load(&w->review, json_object_get(record, "review"));
	check_load(&w->check, json_object_get(record, "check"));
	landing_load(&w->landing, json_object_get(record, "landing"));
	where_set_secret(w->secret, json_get_string(record, "secret"));
}

const char *
worktree_from_record(struct worktree *w, json_t *record)
{
	const char *project, *mode, *phase;
	json_int_t created;
	json_t *rules;
	int busy;

	if (json_unpack(record, "{ss ss ss ss ss ss ss ss sI ss sb ss so}",
		"project", &project, "title", &w->title, "branch", &w->branch,
		"base", &w->base, "agent", &w->agent, "model", &w->model,
		"session", &w->session, "mode", &mode, "created", &created,
		"phase", &phase, "busy", &busy, "error", &w->error, "rules",
		&rules) == -1)
		return "a field is missing or damaged";
	if ((w->project = project_by_id(project)) == NULL)
		return "its project's record is damaged or missing (if "
		       "missing, opening the project makes it again)";

	w->piece = (char *)json_get_string(record, "piece");
	w->plan = (char *)json_get_string(record, "plan");
	w->effort = (char *)json_get_string(record, "effort");
	w->mode = mode_find(mode);
	w->phase = text_index(phase, phases, PHASE_COUNT);
	w->created = created;
	w->updated = json_get_integer(record, "updated");
	w->busy = busy;
	if (w->mode == MODE_COUNT || w->phase == PHASE_COUNT ||
	    !unfinished_load(&w->unfinished,
		json_get_string(record, "doing")) ||
	    !extras_are_sound(record) || !text_is_id(w->agent) ||
	    !spec_is_branch(w->branch) || !spec_is_branch(w->base) ||
	    !rules_from_json(&w->rules, rules) ||
	    !setup_load(&w->setup, json_object_get(record, "setup")))
		return "a field is damaged";

	load_parts(w, record);
	return NULL;
}

/* Whether the next engine must look at its chat and its commits. */
static bool
needs_waking(const struct worktree *w)
{
	return w->busy ||
	    (w->phase == PHASE_READY &&
		(w->chat.turn_due || w->sync.turn_unsynced));
}

json_t *
worktree_to_record(const struct worktree *w)
{
	return json_pack("{sI so* so* ss ss so* so* so so ss so ss ss ss so so "
			 "ss sI ss sb so so ss*}",
	    "updated", (json_int_t)w->updated, "review",
	    review_to_record(&w->review), "landing",
	    landing_to_record(&w->landing), "piece", w->piece, "secret",
	    w->secret, "check", check_to_record(&w->check), "setup",
	    setup_to_record(&w->setup), "plan", json_text(w->plan), "effort",
	    json_text(w->effort), "project", w->project->id, "title",
	    json_text(w->title), "branch", w->branch, "base", w->base, "agent",
	    w->agent, "model", json_text(w->model), "session",
	    json_text(w->session), "mode", mode_name(w->mode), "created",
	    (json_int_t)w->created, "phase", phases[w->phase], "busy",
	    needs_waking(w), "error", json_text(w->error), "rules",
	    rules_to_json(&w->rules), "doing", unfinished_name(&w->unfinished));
}

static json_t *
unless_empty(const char *text)
{
	return json_text(*text != '\0' ? text : NULL);
}

json_t *
worktree_to_brief(const struct worktree *w)
{
	json_t *value = json_pack("{ss so ss ss ss ss so}", "id", w->id,
	    "title", json_text(*w->title != '\0' ? w->title : "Untitled"),
	    "project", w->project->root, "agent", w->agent, "mode",
	    mode_name(w->mode), "state", states[worktree_state(w)], "check",
	    w->project->settings.check != NULL ? check_to_json(&w->check) :
						 json_null());

	review_describe(&w->review, value);
	return value;
}

json_t *
worktree_to_json(const struct worktree *w)
{
	char *files = worktree_files(w), *transcript = worktree_transcript(w);
	char *preview = where_preview(w), *remote = remote_preview(w);
	json_t *value = worktree_to_brief(w);

	json_object_update_new(value,
	    json_pack("{ss ss so so so so so so sI}", "branch", w->branch,
		"base", w->base, "path", json_text(files), "model",
		unless_empty(w->model), "error", unless_empty(w->error),
		"transcript", json_text(transcript), "preview",
		json_text(preview), "plan", unless_empty(w->plan), "created",
		(json_int_t)w->created));
	json_object_set_new(value, "effort", unless_empty(w->effort));
	json_object_set_new(value, "setupFailed",
	    json_boolean(w->setup.failure != NULL &&
		worktree_state(w) != STATE_ARCHIVED));
	json_object_set_new(value, "setupGuarded",
	    json_boolean(w->setup.touched));
	json_object_set_new(value, "updated", json_integer(w->updated));
	json_object_set_new(value, "remotePreview", json_text(remote));
	json_object_set_new(value, "landing", landing_to_json(&w->landing));
	json_object_set(value, "pr",
	    w->landing.pull != NULL ? w->landing.pull : json_null());
	free(remote);
	free(preview);
	free(transcript);
	free(files);
	return value;
}
