/* Searching the chats, open and archived.  A job reads them. */

#include <stdlib.h>
#include <string.h>

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

#define QUERY_MAX 1000

/* The job's results for each match: the worktree, seq, type and text. */
#define MATCH_FIELDS 4

static enum step
search(struct task *t)
{
	const char *query = api_text(t, "query");
	struct strv args = { 0 };
	const struct worktree *w;
	enum step next;

	if (strlen(query) > QUERY_MAX)
		return task_fail(t, 400, "a query has at most %d bytes",
		    QUERY_MAX);

	strv_add(&args, query);
	worktree_read_archive();
	TAILQ_FOREACH_REVERSE(w, &worktrees, worktree_list, entry)
		strv_addf(&args, "%s/%s", w->project->id, w->id);
	next = sandboxd_errand(t, "search", strv_list(&args));
	strv_free(&args);
	return next;
}

/* Its matches are the results from *at on that name it. */
static json_t *
take_matches(const struct task *t, const struct worktree *w, size_t *at)
{
	json_t *matches = json_array();

	while (*at < t->results.n &&
	    worktree_by_id(task_result(t, *at)) == NULL)
		*at += MATCH_FIELDS;
	for (; strcmp(task_result(t, *at), w->id) == 0; *at += MATCH_FIELDS)
		json_array_append_new(matches,
		    json_pack("{sI so so}", "seq",
			(json_int_t)strtoll(task_result(t, *at + 1), NULL, 10),
			"type", json_text(task_result(t, *at + 2)), "text",
			json_text(task_result(t, *at + 3))));
	return matches;
}

static enum step
reply(struct task *t)
{
	json_t *found = json_array(), *matches, *value;
	const struct worktree *w;
	size_t at = 0;

	TAILQ_FOREACH_REVERSE(w, &worktrees, worktree_list, entry) {
		matches = take_matches(t, w, &at);
		if (json_array_size(matches) > 0 ||
		    strcasestr(w->title, api_text(t, "query")) != NULL) {
			json_object_set(value = worktree_to_json(w), "matches",
			    matches);
			json_array_append_new(found, value);
		}
		json_decref(matches);
	}
	return client_reply(t, found);
}

step_fn *const op_search[] = { search, reply, NULL };
