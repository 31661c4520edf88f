/* Listing, searching, reading and saving a worktree's files. */

#include <sys/stat.h>

#include <string.h>

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/review/query.h"
#include "toyond/engine/review/review.h"
#include "toyond/engine/sandboxd.h"

#define PATHS_MAX 1000000 /* git looks at every file for each page of them */
#define WORDS_MAX 4096	  /* bytes of a path, or of what to look for */

static enum step
check_words(struct task *t)
{
	if (strlen(query_text(t, "path")) > WORDS_MAX ||
	    strlen(query_text(t, "query")) > WORDS_MAX)
		return task_fail(t, 400,
		    "a path or a query has at most %d bytes", WORDS_MAX);
	return STEP_NEXT;
}

static enum step
list_files(struct task *t)
{
	struct strv args = { 0 };

	strv_add(&args, query_text(t, "query"));
	query_add_page(t, &args, PATHS_MAX);
	return query_job(t, "files", &args);
}

step_fn *const op_files[] = { check_words, worktree_require_ready,
	SURVEY_IF_ASLEEP, list_files, query_reply_json, NULL };

static enum step
grep(struct task *t)
{
	return sandboxd_job(t, "grep", ARGV(api_text(t, "query")));
}

step_fn *const op_grep[] = { check_words, worktree_require_ready,
	SURVEY_IF_ASLEEP, grep, query_reply_json, NULL };

static enum step
read_file(struct task *t)
{
	return sandboxd_job(t, "read",
	    ARGV(api_text(t, "path"), api_flag(t, "raw") ? "raw" : ""));
}

/* No browser may take an agent's file for a page. */
static enum step
reply_read(struct task *t)
{
	return api_flag(t, "raw") ? query_reply_bytes(t) : query_reply_json(t);
}

step_fn *const op_read[] = { check_words, worktree_require_ready,
	SURVEY_IF_ASLEEP, read_file, reply_read, NULL };

static enum step
save_file(struct task *t)
{
	const char *text = json_get_string(t->args, "text");

	if (text == NULL)
		return task_fail(t, 400, "\"text\" is missing");
	if (strlen(text) > EDITED_MAX)
		return task_fail(t, 413,
		    "a file that is saved holds at most %zu MB",
		    EDITED_MAX / MB);
	return sandboxd_job(t, "save",
	    ARGV(api_text(t, "path"), query_text(t, "version"), text));
}

step_fn *const op_save[] = { check_words, worktree_require_ready,
	SURVEY_IF_ASLEEP, save_file, review_measure, query_reply_json, NULL };
