/* Operations that look at a worktree's changes and files, or save a file. */

#include <sys/stat.h>

#include <errno.h>
#include <string.h>

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

#define PAGE_USUAL 500
#define PAGE_MAX 5000
#define PATHS_MAX 1000000 /* git looks at every file for each page of them */
#define WORDS_MAX 4096	  /* bytes of a path, or of what to look for */

static enum step
reply_with_file(struct task *t, const char *type)
{
	struct stat st;

	if (fstat(t->fd, &st) == -1)
		return task_fail(t, 500, "cannot read the answer: %s",
		    strerror(errno));
	return client_reply_result(t, type, (uint64_t)st.st_size);
}

enum step
review_relay(struct task *t)
{
	return reply_with_file(t, REPLY_JSON);
}

static bool
is_made_of(const char *text, const char *letters)
{
	return strlen(text) >= 4 && text[strspn(text, letters)] == '\0';
}

bool
review_range(struct task *t, struct strv *args)
{
	const json_t *turn = json_object_get(t->args, "turn");
	const char *of = api_text(t, "of"), *range = api_text(t, "range");

	if ((turn != NULL) + (of != NULL) + (range != NULL) > 1)
		task_fail(t, 400,
		    "ask for one of a turn, a commit and a range");
	else if (of != NULL && !is_made_of(of, "0123456789abcdef"))
		task_fail(t, 400,
		    "\"%s\" is not a commit's id; toyonctl log lists them", of);
	else if (range != NULL && !is_made_of(range, "0123456789abcdef."))
		task_fail(t, 400, "a range is two ids with .. between them");
	else if (turn != NULL) {
		strv_add(args, "turn");
		strv_addf(args, "%lld", json_integer_value(turn));
	} else if (of != NULL || range != NULL)
		strv_extend(args,
		    of != NULL ? ARGV("commit", of) : ARGV("range", range));
	else
		strv_extend(args, ARGV("work", ""));
	return args->n > 0;
}

static void
add_page(const struct task *t, struct strv *args, json_int_t most)
{
	json_int_t limit = api_number(t, "limit", PAGE_USUAL);

	strv_addf(args, "%lld", json_get_integer(t->args, "offset"));
	strv_addf(args, "%lld", limit < most ? limit : most);
}

static const char *
text_or_empty(const struct task *t, const char *name)
{
	return api_text(t, name) != NULL ? api_text(t, name) : "";
}

/* Frees the arguments. */
static enum step
call(struct task *t, const char *job, struct strv *args)
{
	enum step next = sandboxd_job(t, job, strv_list(args));

	strv_free(args);
	return next;
}

/* An archive or new walls can end the sandbox under it, so it has two tries. */
static enum step
list_changes(struct task *t)
{
	struct strv args = { 0 };

	if (t->worktree->removing)
		return task_wait(t, t->worktree);
	if (!review_range(t, &args))
		return STEP_END;
	add_page(t, &args, PAGE_MAX);
	task_tolerate(t);
	return call(t, "changes", &args);
}

static enum step
record(struct task *t)
{
	if (t->error != NULL)
		return task_fail(t, 409, "%s", t->error);
	review_record(t);
	return STEP_NEXT;
}

step_fn *const op_changes[] = { worktree_require_made, SURVEY_IF_ASLEEP,
	list_changes, task_once_more, record, review_relay, NULL };

static enum step
read_hunks(struct task *t)
{
	const json_t *index = json_object_get(t->args, "index");
	struct strv args = { 0 };

	if ((index != NULL) == (api_text(t, "path") != NULL))
		return task_fail(t, 400, "give either \"path\" or \"index\"");
	if (!review_range(t, &args))
		return STEP_END;

	add_page(t, &args, PAGE_MAX);
	if (index != NULL)
		strv_addf(&args, "%lld", json_integer_value(index));
	else
		strv_add(&args, "");
	strv_add(&args, text_or_empty(t, "path"));
	return call(t, "hunks", &args);
}

step_fn *const op_hunks[] = { worktree_require_made, SURVEY_IF_ASLEEP,
	read_hunks, review_relay, NULL };

static enum step
read_blob(struct task *t)
{
	const char *id = api_text(t, "id");

	if (!is_made_of(id, "0123456789abcdef"))
		return task_fail(t, 400,
		    "\"%s\" is not a blob's id; a changed file gives its own",
		    id);
	return sandboxd_job(t, "blob", ARGV(id));
}

static enum step
reply_bytes(struct task *t)
{
	return reply_with_file(t, REPLY_BYTES);
}

step_fn *const op_blob[] = { worktree_require_made, SURVEY_IF_ASLEEP, read_blob,
	reply_bytes, NULL };

static enum step
list_commits(struct task *t)
{
	struct strv args = { 0 };

	add_page(t, &args, PAGE_MAX);
	return call(t, "commits", &args);
}

step_fn *const op_commits[] = { worktree_require_made, SURVEY_IF_ASLEEP,
	list_commits, review_relay, NULL };

static enum step
check_words(struct task *t)
{
	if (strlen(text_or_empty(t, "path")) > WORDS_MAX ||
	    strlen(text_or_empty(t, "query")) > WORDS_MAX)
		return task_fail(t, 400,
		    "a path or a query has at most %d bytes", WORDS_MAX);
	return STEP_NEXT;
}

static enum step
list_files(struct task *t)
{
	struct strv args = { 0 };

	strv_add(&args, text_or_empty(t, "query"));
	add_page(t, &args, PATHS_MAX);
	return call(t, "files", &args);
}

step_fn *const op_files[] = { check_words, worktree_require_ready,
	SURVEY_IF_ASLEEP, list_files, review_relay, NULL };

static enum step
grep(struct task *t)
{
	return sandboxd_job(t, "grep", ARGV(api_text(t, "query")));
}

step_fn *const op_grep[] = { check_words, worktree_require_ready,
	SURVEY_IF_ASLEEP, grep, review_relay, NULL };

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
	return reply_with_file(t,
	    api_flag(t, "raw") ? REPLY_BYTES : REPLY_JSON);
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
	    ARGV(api_text(t, "path"), text_or_empty(t, "version"), text));
}

step_fn *const op_save[] = { check_words, worktree_require_ready,
	SURVEY_IF_ASLEEP, save_file, review_measure, review_relay, NULL };
