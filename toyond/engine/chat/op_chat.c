/* Operations on a worktree's chat. */

#include <stdlib.h>
#include <string.h>

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/attachment.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/worktree/naming.h"
#include "toyond/engine/worktree/worktree.h"

enum step
message_check(struct task *t)
{
	const char *text = api_text(t, "text");

	if (text[strspn(text, " \t\r\n")] == '\0')
		return task_fail(t, 400, "the message is empty");
	if (strlen(text) > MESSAGE_MAX)
		return task_fail(t, 413,
		    "a message holds at most %zu MB; put the rest in a file",
		    MESSAGE_MAX / MB);
	return STEP_NEXT;
}

enum step
message_store(struct task *t)
{
	struct worktree *w = t->worktree;
	const char *text = api_text(t, "text");
	json_t *fields;

	if (text == NULL)
		return STEP_NEXT;

	/* It is stored with the change of state that the message brings. */
	if (*w->title == '\0') {
		free(w->title);
		w->title = naming_title(text);
	}

	fields = json_pack("{ss* ss* so*}", "piece", api_text(t, "piece"),
	    "from", api_text(t, "sender"), "steer",
	    api_flag(t, "steer") ? json_true() : NULL);
	if (attachment_adopt(t, fields))
		return chat_send(t, text, fields);
	json_decref(fields);
	return STEP_END;
}

static enum step
reply_stored(struct task *t)
{
	return client_reply(t,
	    json_pack("{sI}", "seq",
		(json_int_t)strtoll(task_result(t, 0), NULL, 10)));
}

step_fn *const op_send[] = { MANAGED, message_check, attachment_check,
	worktree_require_ready, message_store, reply_stored, NULL };

static enum step
cancel(struct task *t)
{
	struct msg m = msg_new(MSG_CHAT_CANCEL, 0);
	const struct worktree *w = t->worktree;

	return w->busy || card_first(w->project, w, NULL) != NULL ?
	    chat_call(t, &m) :
	    STEP_NEXT;
}

step_fn *const op_cancel[] = { check_cancel, cancel, agent_await_swept,
	worktree_reply, NULL };
