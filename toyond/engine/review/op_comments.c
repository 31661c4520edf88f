/* Comments on lines, which are gathered and go to the agent as one message. */

#include <stdlib.h>

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/worktree/worktree.h"

#define COMMENTS_MAX 100
#define FIELD_MAX (8 * KB)

static enum step
list(struct task *t)
{
	json_t *comments = t->worktree->review.comments;

	return client_reply(t,
	    comments != NULL ? json_incref(comments) : json_array());
}

step_fn *const op_comments[] = { list, NULL };

/* Those that are being sent are about to be removed, and must be just those. */
static enum step
await_sent(struct task *t)
{
	const struct review *r = &t->worktree->review;

	return task_exists(r->sending) ? task_wait(t, t->worktree) : STEP_NEXT;
}

/* Takes the array.  After a failure the comments are as they were. */
static enum step
store(struct task *t, json_t *comments)
{
	struct review *r = &t->worktree->review;
	json_t *before = r->comments;
	const char *why;

	r->comments = comments;
	if ((why = worktree_save(t->worktree)) == NULL) {
		json_decref(before);
		events_stale("comments", t->worktree);
		return STEP_NEXT;
	}
	r->comments = before;
	json_decref(comments);
	return task_fail(t, 500, "%s", why);
}

static enum step
check_comment(struct task *t)
{
	static const char *const texts[] = { "path", "text", "quote" };

	for (size_t i = 0; i < nitems(texts); i++)
		if (json_string_length(json_object_get(t->args, texts[i])) >
		    FIELD_MAX)
			return task_fail(t, 413,
			    "a comment's %s holds at most %zu KB", texts[i],
			    FIELD_MAX / KB);
	if (json_get_integer(t->args, "line") == 0)
		return task_fail(t, 400, "give a line, counted from 1");
	return message_check(t);
}

static enum step
add(struct task *t)
{
	json_t *before = t->worktree->review.comments, *comments, *comment;
	size_t count = json_array_size(before);

	if (count == COMMENTS_MAX)
		return task_fail(t, 409,
		    "%d comments are waiting already; send them first",
		    COMMENTS_MAX);

	comment = json_pack("{sI so sI sb so so}", "id",
	    json_get_integer(json_array_get(before, count - 1), "id") + 1,
	    "path", json_text(api_text(t, "path")), "line",
	    json_get_integer(t->args, "line"), "old", api_flag(t, "old"),
	    "quote", json_text(api_text(t, "quote")), "text",
	    json_text(api_text(t, "text")));
	json_object_set_new(t->args, "reply", comment);

	json_array_extend(comments = json_array(), before);
	json_array_append(comments, comment);
	return store(t, comments);
}

step_fn *const op_comment[] = { check_comment, await_sent, add, branch_reply,
	NULL };

static enum step
drop(struct task *t)
{
	json_t *before = t->worktree->review.comments, *rest = json_array(), *c;
	const char *id = api_text(t, "comment");
	size_t i;

	json_array_foreach(before, i, c)
		if (json_get_integer(c, "id") !=
		    strtonum(id, 1, INT32_MAX, NULL))
			json_array_append(rest, c);
	if (json_array_size(rest) < json_array_size(before))
		return store(t, rest);

	json_decref(rest);
	return task_fail(t, 404,
	    "there is no comment %s; toyonctl comments %s lists them", id,
	    t->worktree->id);
}

step_fn *const op_uncomment[] = { await_sent, drop, list, NULL };

static void
write_comment(struct buf *text, const json_t *comment)
{
	const char *quote = json_get_string(comment, "quote");
	struct strv lines = { 0 };

	buf_addf(text, "\n\n%s:%lld%s\n", json_get_string(comment, "path"),
	    json_get_integer(comment, "line"),
	    json_get_flag(comment, "old") ? " (before the change)" : "");
	strv_split(&lines, quote != NULL ? quote : "", "\n");
	STRV_FOREACH(line, &lines)
		buf_addf(text, "> %s\n", line);
	buf_adds(text, json_get_string(comment, "text"));
	strv_free(&lines);
}

static enum step
send_all(struct task *t)
{
	struct review *r = &t->worktree->review;
	const char *opening = api_text(t, "text");
	struct buf text = { 0 };
	enum step next;
	json_t *comment;
	size_t i;

	if (json_array_size(r->comments) == 0)
		return task_fail(t, 409,
		    "there are no comments to send; toyonctl comment adds one");

	buf_adds(&text,
	    opening != NULL ? opening :
			      "I reviewed the changes. Please address these:");
	json_array_foreach(r->comments, i, comment)
		write_comment(&text, comment);

	r->sending = t->id;
	next = chat_send(t, buf_str(&text), NULL);
	buf_free(&text);
	return next;
}

static enum step
clear(struct task *t)
{
	json_object_set_new(t->args, "reply",
	    json_pack("{sI sI}", "seq",
		(json_int_t)strtoll(task_result(t, 0), NULL, 10), "sent",
		(json_int_t)json_array_size(t->worktree->review.comments)));
	return store(t, NULL);
}

step_fn *const op_send_comments[] = { worktree_require_ready, await_sent,
	send_all, clear, branch_reply, NULL };
