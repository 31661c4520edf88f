/* The stream /events. */

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/events.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/worktree/worktree.h"

#define GATHER_MS 20

/* What a reader may leave unread, beyond the size of its first two events. */
#define BEHIND_MAX (1 * MB)

struct reader {
	LIST_ENTRY(reader) entry;
	uint32_t task;
	int sock;
	struct event *readable, *writable;
	struct buf out;
	size_t out_max;
};

static LIST_HEAD(, reader) readers;
static struct event *gathering;
static struct strv notices; /* lines that wait for the next look */
static bool cards_changed;

static void
reader_free(struct reader *r)
{
	LIST_REMOVE(r, entry);
	loop_free(&r->readable);
	loop_free(&r->writable);
	close(r->sock);
	buf_free(&r->out);
	free(r);
	task_wake(&readers);
}

static void
on_readable(int sock, short what, void *arg)
{
	char ignored[4 * KB];
	ssize_t len = read(sock, ignored, sizeof(ignored));

	if (len == 0 || (len == -1 && errno != EAGAIN && errno != EINTR))
		reader_free(arg);
}

static void
on_writable(int sock, short what, void *arg)
{
	struct reader *r = arg;
	ssize_t len = write(sock, r->out.data, r->out.len);

	if (len == -1 && errno != EAGAIN && errno != EINTR)
		reader_free(r);
	else if (len == (ssize_t)r->out.len) {
		buf_free(&r->out);
		loop_free(&r->writable);
	} else if (len > 0)
		buf_drop(&r->out, (size_t)len);
}

static void
tell(struct reader *r, const char *line)
{
	buf_adds(&r->out, line);
	buf_adds(&r->out, "\n");
	if (r->writable == NULL)
		r->writable = loop_watch(r->sock, EV_WRITE, on_writable, r);
}

static void
tell_all(const char *line)
{
	struct reader *r;

	LIST_FOREACH(r, &readers, entry)
		tell(r, line);
}

/* Takes the event.  The caller frees. */
static char *
line_of(json_t *event)
{
	char *line = json_dumps(event, JSON_COMPACT);

	if (line == NULL)
		fatalx("out of memory");
	json_decref(event);
	return line;
}

static char *
cards_line(void)
{
	json_t *all = json_array();
	const struct card *c;

	TAILQ_FOREACH(c, &cards, entry)
		json_array_append_new(all, card_to_json(c));
	return line_of(json_pack("{ss so}", "type", "cards", "cards", all));
}

static char *
worktrees_line(void)
{
	json_t *all = json_array();
	const struct worktree *w;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->phase != PHASE_ARCHIVED)
			json_array_append_new(all, worktree_to_json(w));
	return line_of(json_pack("{ss so}", "type", "worktrees", "worktrees",
	    all));
}

static void
compare(struct worktree *w)
{
	char *line = line_of(json_pack("{ss so}", "type", "worktree",
	    "worktree", worktree_to_json(w)));
	struct told now = { 0 };

	crypto_generichash(now.digest, sizeof(now.digest),
	    (const unsigned char *)line, strlen(line), NULL, 0);
	if (memcmp(now.digest, w->told.digest, sizeof(now.digest)) != 0)
		tell_all(line);
	w->told = now;
	free(line);
}

/* There may be thousands in the archive, where nothing changes unstored. */
static void
look(int fd, short what, void *arg)
{
	struct reader *r, *next;
	struct worktree *w;
	char *line;

	LIST_FOREACH_SAFE(r, &readers, entry, next)
		if (r->out.len > r->out_max)
			reader_free(r);

	if (cards_changed) {
		tell_all(line = cards_line());
		free(line);
	}
	cards_changed = false;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->phase != PHASE_ARCHIVED || w->told.stored)
			compare(w);

	STRV_FOREACH(notice, &notices)
		tell_all(notice);
	strv_free(&notices);
}

bool
events_are_read(void)
{
	return !LIST_EMPTY(&readers);
}

void
events_look(void)
{
	if (!events_are_read())
		return;
	if (gathering == NULL)
		gathering = loop_timer(look, NULL);
	if (!evtimer_pending(gathering, NULL))
		loop_after(gathering, GATHER_MS);
}

void
events_stored(struct worktree *w)
{
	w->told.stored = true;
	events_look();
}

void
events_cards(void)
{
	cards_changed = events_are_read();
	events_look();
}

/* Takes the event. */
static void
notify(json_t *event)
{
	char *line = line_of(event);

	if (events_are_read())
		strv_add_once(&notices, line);
	free(line);
	events_look();
}

void
events_removed(const struct worktree *w)
{
	notify(json_pack("{ss ss}", "type", "removed", "id", w->id));
}

void
events_stale(const char *topic, const struct worktree *w)
{
	notify(json_pack("{ss ss ss?}", "type", "stale", "topic", topic,
	    "worktree", w != NULL ? w->id : NULL));
}

void
events_stale_in(const char *topic, const struct project *project)
{
	const struct worktree *w;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->project == project && w->phase != PHASE_ARCHIVED &&
		    events_are_read())
			events_stale(topic, w);
}

static void
greet(struct reader *r)
{
	char *lines[] = { worktrees_line(), cards_line() };

	for (size_t i = 0; i < nitems(lines); i++) {
		tell(r, lines[i]);
		free(lines[i]);
	}
	r->out_max = r->out.len + BEHIND_MAX;
}

static enum step
subscribe(struct task *t)
{
	struct worktree *w;
	struct reader *r;
	int pair[2] = { -1, -1 };

	if (fd_socketpair(pair) == -1 || fd_nonblock(pair[0]) == -1) {
		fd_close(&pair[0]);
		fd_close(&pair[1]);
		return task_fail(t, 503, "cannot make a socket: %s",
		    strerror(errno));
	}

	/* The others catch up first, so that all have been told the same. */
	look(-1, 0, NULL);

	r = xcalloc(1, sizeof(*r));
	*r = (struct reader){ .task = t->id, .sock = pair[0] };
	r->readable = loop_watch(r->sock, EV_READ, on_readable, r);
	LIST_INSERT_HEAD(&readers, r, entry);
	greet(r);
	client_stream_socket(t, pair[1]);
	TAILQ_FOREACH(w, &worktrees, entry)
		review_follow(w);
	return STEP_NEXT;
}

static enum step
await_end(struct task *t)
{
	const struct reader *r;

	LIST_FOREACH(r, &readers, entry)
		if (r->task == t->id)
			return task_wait(t, &readers);
	return task_fail(t, 409,
	    "too many events went unread; open the stream again");
}

step_fn *const op_events[] = { subscribe, await_end, NULL };
