/* Operations on a worktree's chat. */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "toyond/engine/api.h"
#include "toyond/engine/attachment.h"
#include "toyond/engine/card.h"
#include "toyond/engine/client.h"
#include "toyond/engine/naming.h"
#include "toyond/engine/operations.h"
#include "toyond/engine/worktree.h"

#define MESSAGE_MAX (4 * MB)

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
	    "from", api_text(t, "from"), "steer",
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

step_fn *const op_send[] = { message_check, attachment_check,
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

/* Where the last whole line ends, or -1 with errno set. */
static off_t
end_of_lines(int fd)
{
	char block[16 * KB];
	struct stat st;
	off_t end;

	if (fstat(fd, &st) == -1)
		return -1;

	for (end = st.st_size; end > 0;) {
		off_t start = end - (off_t)sizeof(block);
		ssize_t len;

		start = start > 0 ? start : 0;
		if ((len = pread(fd, block, (size_t)(end - start), start)) ==
		    -1)
			return -1;
		for (; len > 0; len--)
			if (block[len - 1] == '\n')
				return start + len;
		end = start;
	}
	return 0;
}

static enum step
read_events(struct task *t)
{
	off_t offset = json_integer_value(json_object_get(t->args, "offset"));
	char *path = worktree_transcript(t->worktree);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	off_t end = fd != -1 ? end_of_lines(fd) : -1;
	enum step next;

	if (end == -1)
		next = task_fail(t, 500, "cannot read %s: %s", path,
		    strerror(errno));
	else if (offset > end)
		next = task_fail(t, 400, "the chat has only %lld bytes",
		    (long long)end);
	else if (offset == end && api_flag(t, "wait"))
		next = task_wait(t, t->worktree);
	else {
		next = client_reply_file(t, REPLY_EVENTS, fd, (uint64_t)offset,
		    (uint64_t)(end - offset));
		fd = -1;
	}
	fd_close(&fd);
	free(path);
	return next;
}

step_fn *const op_chat[] = { read_events, NULL };
