/* Asking a job about a worktree's work, and passing its answer on. */

#include <sys/stat.h>

#include <errno.h>
#include <string.h>

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/review/query.h"
#include "toyond/engine/sandboxd.h"

#define PAGE_USUAL 500

static bool
is_made_of(const char *text, const char *letters)
{
	return strlen(text) >= 4 && text[strspn(text, letters)] == '\0';
}

bool
query_is_id(const char *text)
{
	return is_made_of(text, "0123456789abcdef");
}

bool
query_add_range(struct task *t, struct strv *args)
{
	const json_t *turn = json_object_get(t->args, "turn");
	const char *of = api_text(t, "of"), *range = api_text(t, "range");

	if ((turn != NULL) + (of != NULL) + (range != NULL) > 1)
		task_fail(t, 400,
		    "ask for one of a turn, a commit and a range");
	else if (of != NULL && !query_is_id(of))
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

void
query_add_page(const struct task *t, struct strv *args, json_int_t most)
{
	json_int_t limit = api_number(t, "limit", PAGE_USUAL);

	strv_addf(args, "%lld", json_get_integer(t->args, "offset"));
	strv_addf(args, "%lld", limit < most ? limit : most);
}

const char *
query_text(const struct task *t, const char *name)
{
	return api_text(t, name) != NULL ? api_text(t, name) : "";
}

enum step
query_job(struct task *t, const char *job, struct strv *args)
{
	enum step next = sandboxd_job(t, job, strv_list(args));

	strv_free(args);
	return next;
}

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
query_reply_json(struct task *t)
{
	return reply_with_file(t, REPLY_JSON);
}

enum step
query_reply_bytes(struct task *t)
{
	return reply_with_file(t, REPLY_BYTES);
}
