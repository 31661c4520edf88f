/* Reading and saving the file of a project's settings, in its main checkout. */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/findings.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/project/guess.h"
#include "toyond/engine/project/project.h"

/* The one of those names that counts, or NULL if there is no such file. */
static const char *
first_found(const struct task *t, const char *const *names)
{
	while (*names != NULL &&
	    findings_get(&t->results, FOUND_FILE, *names) == NULL &&
	    findings_get(&t->results, FOUND_FAULT, *names) == NULL)
		names++;
	return *names;
}

/* Leaves its name in the argument "file". */
static enum step
find_file(struct task *t)
{
	const char *name = first_found(t, SETTINGS_SHARED), *fault;

	if (name == NULL)
		name = SETTINGS_SHARED[0];
	if ((fault = findings_get(&t->results, FOUND_FAULT, name)) != NULL)
		return task_fail(t, 409, "%s: %s", name, fault);

	json_object_set_new(t->args, "file", json_string(name));
	return STEP_NEXT;
}

static const char *
saved_text(const struct task *t)
{
	const char *text = findings_get(&t->results, FOUND_FILE,
	    api_text(t, "file"));

	return text != NULL ? text : "";
}

/* A shell has emptied the file by now, if the guess is being sent there. */
static enum step
reply_text(struct task *t)
{
	const char *saved = saved_text(t);
	char *guess = *saved == '\0' ? guess_settings(&t->results) : NULL;
	json_t *text = json_string(guess != NULL ? guess : saved);

	free(guess);
	if (text == NULL)
		return task_fail(t, 409, "%s: not UTF-8 text; save it as UTF-8",
		    api_text(t, "file"));
	return client_reply(t,
	    json_pack("{ss so sb ss?}", "file", api_text(t, "file"), "text",
		text, "guessed", *saved == '\0', "local",
		first_found(t, SETTINGS_LOCAL)));
}

step_fn *const op_settings[] = { OPEN_PROJECT, offer_gather, find_file,
	reply_text, NULL };

/* Findings that come first count, so the offer is then made from this text. */
static enum step
suppose_saved(struct task *t)
{
	const char *was = api_text(t, "was");
	struct strv found = { 0 };

	if (strcmp(was != NULL ? was : "", saved_text(t)) != 0)
		return task_fail(t, 409,
		    "%s has changed since it was read; read it again",
		    api_text(t, "file"));

	findings_add(&found, FOUND_FILE, api_text(t, "file"),
	    api_text(t, "text"));
	strv_extend(&found, strv_list(&t->results));
	strv_free(&t->results);
	t->results = found;
	return STEP_NEXT;
}

static enum step
save(struct task *t)
{
	json_object_set_new(t->args, "again", json_true());
	return offer_ask(t, "settings-save",
	    ARGV(api_text(t, "file"), api_text(t, "text")));
}

step_fn *const op_settings_save[] = { OPEN_PROJECT, SURVEY, offer_gather,
	find_file, suppose_saved, offer_compose, offer_resolve_paths, save,
	approval_at_open, approval_enforce, spare_want, project_reply, NULL };
