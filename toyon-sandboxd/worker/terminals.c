/* Terminals, their scrollback, and those who are attached to them. */

#include <sys/ioctl.h>
#include <sys/socket.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/loop.h"
#include "lib/system/process.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/spawn.h"
#include "toyon-sandboxd/worker/terminals.h"

/* At this size the scrollback loses its older half. */
#define SCROLLBACK_MAX MB

#define CHUNK (16 * KB)
#define KEYS_MAX MB
#define VIEWERS_MAX 16

/* More reads than it takes to empty a terminal that nobody writes to. */
#define LAST_READS 64

struct viewer {
	LIST_ENTRY(viewer) entry;
	struct terminal *terminal;
	int sock;
	uint64_t offset; /* of the next byte for it */
	struct event *readable, *writable;
};

struct terminal_list terminals = TAILQ_HEAD_INITIALIZER(terminals);

static void (*tell_of_change)(void);

static void on_viewer(int, short, void *);
static void on_master(int, short, void *);

static void
viewer_free(struct viewer *v)
{
	LIST_REMOVE(v, entry);
	v->terminal->viewer_count--;
	loop_free(&v->readable);
	loop_free(&v->writable);
	close(v->sock);
	free(v);
}

/* Waits for just what can be used now, so that a long paste is slowed. */
static void
rearm(struct terminal *t)
{
	struct viewer *v, *next;

	loop_watch_if(t->master != -1 && t->keys.len > 0, &t->writable,
	    t->master, EV_WRITE, on_master, t);
	LIST_FOREACH_SAFE(v, &t->viewers, entry, next) {
		loop_watch_if(t->keys.len < CHUNK, &v->readable, v->sock,
		    EV_READ, on_viewer, v);
		loop_watch_if(v->offset < t->written, &v->writable, v->sock,
		    EV_WRITE, on_viewer, v);
		if (t->code != -1 && v->offset == t->written)
			viewer_free(v);
	}
}

const char *
terminals_output(const struct terminal *t, uint64_t *offset, size_t *len)
{
	uint64_t start = t->written - t->scrollback.len;

	if (*offset < start)
		*offset = start;
	if (*offset > t->written)
		*offset = t->written;
	*len = (size_t)(t->written - *offset);
	return buf_str(&t->scrollback) + (*offset - start);
}

static void
on_viewer(int sock, short what, void *arg)
{
	struct viewer *v = arg;
	struct terminal *t = v->terminal;
	char keys[CHUNK];
	const char *output;
	size_t len;
	ssize_t n;

	if (what & EV_WRITE) {
		output = terminals_output(t, &v->offset, &len);
		if ((n = send(sock, output, len, MSG_NOSIGNAL)) > 0)
			v->offset += (size_t)n;
	} else if ((n = read(sock, keys, sizeof(keys))) > 0 && t->master != -1)
		buf_add(&t->keys, keys, (size_t)n);

	if (n == 0 || (n == -1 && errno != EAGAIN))
		viewer_free(v);
	rearm(t);
}

/* Returns whether there was any. */
static bool
take_output(struct terminal *t)
{
	ssize_t n = read(t->master, buf_reserve(&t->scrollback, CHUNK), CHUNK);

	if (n == 0 || (n == -1 && errno != EAGAIN))
		loop_free(&t->readable);
	if (n <= 0)
		return false;

	buf_commit(&t->scrollback, (size_t)n);
	t->written += (size_t)n;
	if (t->scrollback.len > SCROLLBACK_MAX - 2 * CHUNK)
		buf_drop(&t->scrollback, SCROLLBACK_MAX / 2);
	return true;
}

static void
on_master(int master, short what, void *arg)
{
	struct terminal *t = arg;
	ssize_t n;

	if (what & EV_READ) {
		take_output(t);
		tell_of_change();
	} else if ((n = write(master, t->keys.data, t->keys.len)) > 0)
		buf_drop(&t->keys, (size_t)n);
	else if (errno != EAGAIN || t->readable == NULL)
		buf_free(&t->keys);
	rearm(t);
}

/* The kernel sends SIGHUP to whoever still has it as their terminal. */
static void
hang_up(struct terminal *t)
{
	loop_free(&t->readable);
	loop_free(&t->writable);
	fd_close(&t->master);
	buf_free(&t->keys);
}

void
terminals_init(void (*changed)(void))
{
	tell_of_change = changed;
}

void
terminals_close(struct terminal *t)
{
	struct viewer *v, *next;

	hang_up(t);
	LIST_FOREACH_SAFE(v, &t->viewers, entry, next)
		viewer_free(v);
	TAILQ_REMOVE(&terminals, t, entry);
	buf_free(&t->scrollback);
	free(t);
	tell_of_change();
}

/* One whose shell has exited is kept only until its place is needed. */
static bool
make_room(void)
{
	struct terminal *t, *spent = NULL;
	size_t count = 0;

	TAILQ_FOREACH(t, &terminals, entry) {
		count++;
		if (spent == NULL && t->code != -1)
			spent = t;
	}
	if (count == TERMINALS_MAX && spent != NULL)
		terminals_close(spent);
	return count < TERMINALS_MAX || spent != NULL;
}

struct terminal *
terminals_open(const struct door_run *run)
{
	static uint32_t last_number;
	struct terminal *t;
	int streams[3];
	pid_t pid;

	if (!make_room()) {
		errno = EMFILE;
		return NULL;
	}
	if ((pid = spawn_run(run, streams)) == -1)
		return NULL;

	t = xcalloc(1, sizeof(*t));
	*t = (struct terminal){ .number = ++last_number,
		.rows = run->rows,
		.columns = run->columns,
		.pid = pid,
		.code = -1,
		.master = streams[0] };
	fd_nonblock(t->master);
	t->readable = loop_watch(t->master, EV_READ, on_master, t);
	TAILQ_INSERT_TAIL(&terminals, t, entry);
	return t;
}

struct terminal *
terminals_find(uint32_t number)
{
	struct terminal *t;

	TAILQ_FOREACH(t, &terminals, entry)
		if (t->number == number)
			break;
	return t;
}

void
terminals_resize(struct terminal *t, unsigned rows, unsigned columns)
{
	struct winsize size = { (unsigned short)rows, (unsigned short)columns };

	t->rows = rows;
	t->columns = columns;
	if (t->master != -1)
		ioctl(t->master, TIOCSWINSZ, &size);
}

bool
terminals_type(struct terminal *t, const char *keys, size_t len)
{
	if (t->keys.len + len > KEYS_MAX)
		return false;
	buf_add(&t->keys, keys, len);
	rearm(t);
	return true;
}

int
terminals_attach(struct terminal *t, bool counted)
{
	struct viewer *v;
	int pair[2];

	errno = EMFILE;
	if (t->viewer_count == VIEWERS_MAX || fd_socketpair(pair) == -1)
		return -1;

	/* A new socket has room for a line. */
	if (counted &&
	    dprintf(pair[0], "{\"scrollback\":%zu}\n", t->scrollback.len) < 0) {
		close(pair[0]);
		close(pair[1]);
		return -1;
	}

	v = xcalloc(1, sizeof(*v));
	*v = (struct viewer){ .terminal = t, .sock = pair[0] };
	fd_nonblock(v->sock);
	LIST_INSERT_HEAD(&t->viewers, v, entry);
	t->viewer_count++;
	rearm(t);
	return pair[1];
}

void
terminals_reaped(pid_t pid, int status)
{
	struct terminal *t;

	TAILQ_FOREACH(t, &terminals, entry) {
		if (t->pid != pid || t->code != -1)
			continue;
		for (int i = 0; i < LAST_READS && take_output(t); i++)
			continue;
		hang_up(t);
		t->code = process_exit_code(status);
		rearm(t);
		tell_of_change();
	}
}
