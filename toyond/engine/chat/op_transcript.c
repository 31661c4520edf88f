/*
 * Reading a worktree's transcript: from an offset, from its end, or for ever.
 */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/worktree/worktree.h"

/* The last start of a line at or before that place, or -1 with errno set. */
static off_t
line_start(int fd, off_t place)
{
	char block[16 * KB];

	while (place > 0) {
		off_t start = place - (off_t)sizeof(block);
		ssize_t len;

		start = start > 0 ? start : 0;
		if ((len = pread(fd, block, (size_t)(place - start), start)) ==
		    -1)
			return -1;
		for (; len > 0; len--)
			if (block[len - 1] == '\n')
				return start + len;
		place = start;
	}
	return 0;
}

static off_t
argument(const struct task *t, const char *name)
{
	return json_get_integer(t->args, name);
}

static bool
is_given(const struct task *t, const char *name)
{
	return json_object_get(t->args, name) != NULL;
}

static enum step
fail_to_read(struct task *t)
{
	return task_fail(t, 500, "cannot read the chat of %s: %s",
	    t->worktree->id, strerror(errno));
}

/* Leaves it as the task's fd, and the end of its whole lines as the mark. */
static enum step
open_transcript(struct task *t)
{
	char *path = worktree_transcript(t->worktree);
	struct stat st;
	off_t end;

	t->fd = open(path, O_RDONLY | O_CLOEXEC);
	free(path);
	if (t->fd == -1 || fstat(t->fd, &st) == -1 ||
	    (end = line_start(t->fd, st.st_size)) == -1)
		return fail_to_read(t);
	if (argument(t, "offset") > end || argument(t, "before") > end)
		return task_fail(t, 400, "the chat has only %lld bytes",
		    (long long)end);
	t->mark = (uint64_t)end;
	return STEP_NEXT;
}

static int
take_transcript(struct task *t)
{
	int fd = t->fd;

	t->fd = -1;
	return fd;
}

static enum step
reply_from_offset(struct task *t)
{
	uint64_t offset = (uint64_t)argument(t, "offset");

	if (open_transcript(t) == STEP_END)
		return STEP_END;
	if (offset == t->mark && api_flag(t, "wait")) {
		fd_close(&t->fd);
		return task_wait(t, t->worktree);
	}
	return client_reply_file(t, REPLY_EVENTS, take_transcript(t), offset,
	    t->mark - offset);
}

static enum step
reply_tail(struct task *t)
{
	off_t end = is_given(t, "before") ? argument(t, "before") :
					    (off_t)t->mark;
	off_t size = argument(t, "tail") > 0 ? argument(t, "tail") : 1, start;
	struct buf head = { 0 };
	enum step next;

	if ((end = line_start(t->fd, end)) == -1 ||
	    (start = line_start(t->fd, end - size)) == -1)
		return fail_to_read(t);

	buf_addf(&head, "{\"offset\":%lld}\n", (long long)start);
	next = client_reply_headed_file(t, REPLY_EVENTS, buf_str(&head),
	    take_transcript(t), (uint64_t)start, (uint64_t)(end - start));
	buf_free(&head);
	return next;
}

static enum step
choose_end(struct task *t)
{
	static step_fn *const tail[] = { open_transcript, reply_tail, NULL };

	if (!is_given(t, "tail") && is_given(t, "before"))
		return task_fail(t, 400, "\"before\" goes with \"tail\"");
	if (!is_given(t, "tail"))
		return STEP_NEXT;
	if (is_given(t, "offset") || api_flag(t, "wait"))
		return task_fail(t, 400,
		    "\"tail\" goes with neither \"offset\" nor \"wait\"");
	return task_continue(t, tail);
}

step_fn *const op_chat[] = { choose_end, reply_from_offset, NULL };

/*
 * Nothing wakes it: it waits only to be found, and to fail with its worktree.
 */
static enum step
follow(struct task *t)
{
	client_stream_file(t, take_transcript(t),
	    (uint64_t)argument(t, "offset"), t->mark);
	return task_wait(t, &t->worktree->chat.spawn);
}

step_fn *const op_chat_stream[] = { open_transcript, follow, NULL };

void
chat_stream_grew(const struct worktree *w, uint64_t end)
{
	const struct task *t;

	TAILQ_FOREACH(t, &tasks, entry)
		if (t->waits_for == &w->chat.spawn)
			client_stream_grew(t, end);
}
