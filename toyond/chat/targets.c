/* Where the paths that a file tool names lead. */

#include <stdlib.h>
#include <string.h>

#include "lib/ipc/chan.h"
#include "lib/loop.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/chat/targets.h"

#define RESOLVE_MS 20000

/* In the order asked.  The door is working on one path of the first. */
static TAILQ_HEAD(, targets) queue = TAILQ_HEAD_INITIALIZER(queue);

static struct {
	struct chan *chan;
	struct event *deadline;
	uint32_t asked; /* the id of the last MSG_RESOLVE */
	const char *folder;
	char *state; /* the agent's */
} door;

static void
leave_queue(struct targets *t)
{
	TAILQ_REMOVE(&queue, t, entry);
	t->waiting = false;
}

static void
finish(struct targets *t)
{
	leave_queue(t);
	t->done(t->arg);
}

static void
ask_door(const struct targets *t)
{
	chan_send_str(door.chan, MSG_RESOLVE, ++door.asked,
	    t->paths.v[t->resolved]);
	loop_after(door.deadline, RESOLVE_MS);
}

static void
advance(void)
{
	struct targets *t;

	event_del(door.deadline);
	while ((t = TAILQ_FIRST(&queue)) != NULL &&
	    (t->resolved == t->paths.n || door.chan == NULL))
		finish(t);
	if (t != NULL)
		ask_door(t);
}

static bool
handle_resolved(void *arg, struct msg *m)
{
	struct targets *t = TAILQ_FIRST(&queue);
	const char *path = msg_get_str(m);
	enum access access = msg_get_below(m, ACCESS_KINDS);

	if (!msg_end(m))
		return false;
	if (t == NULL || m->id != door.asked)
		return true;

	xstrset(&t->paths.v[t->resolved], path);
	t->list[t->resolved] = (struct permit_target){ t->paths.v[t->resolved],
		true, access, path_within(path, door.state) };
	t->resolved++;
	advance();
	return true;
}

static void
give_up(int fd, short what, void *arg)
{
	if (!TAILQ_EMPTY(&queue))
		finish(TAILQ_FIRST(&queue));
	advance();
}

static bool
handle_failed(void *arg, struct msg *m)
{
	if (m->id == door.asked)
		give_up(-1, 0, NULL);
	return true;
}

static const struct msg_rule from_door[] = {
	{ MSG_RESOLVED, MSG_NO_FD, handle_resolved },
	{ MSG_FAILED, MSG_NO_FD, handle_failed },
	{ MSG_NONE },
};

static void
door_closed(void *arg)
{
	chan_free(&door.chan);
	advance();
}

void
targets_resolve(struct targets *t, const struct strv *paths,
    void (*done)(void *), void *arg)
{
	STRV_FOREACH(path, paths) {
		if (path[0] == '/')
			strv_add(&t->paths, path);
		else if (text_starts(path, "~/"))
			strv_addf(&t->paths, "%s%s", home_user(), path + 1);
		else
			strv_addf(&t->paths, "%s/%s", door.folder, path);
	}
	t->list = xcalloc(t->paths.n + 1, sizeof(*t->list));
	for (size_t i = 0; i < t->paths.n; i++)
		t->list[i].path = t->paths.v[i];

	t->done = done;
	t->arg = arg;
	t->waiting = true;
	TAILQ_INSERT_TAIL(&queue, t, entry);
	if (t == TAILQ_FIRST(&queue))
		advance();
}

void
targets_free(struct targets *t)
{
	bool first = t == TAILQ_FIRST(&queue);

	if (t->waiting)
		leave_queue(t);
	if (first && !TAILQ_EMPTY(&queue))
		ask_door(TAILQ_FIRST(&queue));
	strv_free(&t->paths);
	free(t->list);
}

void
targets_open(int fd, const char *folder)
{
	char *worktree = path_parent(folder);

	door.chan = chan_new(fd, "the sandbox's worker", from_door, door_closed,
	    NULL);
	door.deadline = loop_timer(give_up, NULL);
	door.folder = folder;
	door.state = xasprintf("%s/agent", worktree);
	free(worktree);
}

void
targets_close(void)
{
	chan_free(&door.chan);
	loop_free(&door.deadline);
	xstrset(&door.state, NULL);
}

const char *
targets_relative(const char *path)
{
	if (door.folder == NULL || !text_starts(path, door.folder) ||
	    path[strlen(door.folder)] != '/')
		return path;
	return path + strlen(door.folder) + 1;
}
