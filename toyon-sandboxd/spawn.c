/* The dispatcher's children. */

#include <sys/queue.h>
#include <sys/wait.h>

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/ipc/proto.h"
#include "lib/loop.h"
#include "lib/system/process.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/spawn.h"

#define GRACE_MS 3000
#define SAID_MAX (32 * KB)

struct spawn {
	LIST_ENTRY(spawn) entry;
	struct spawn_plan plan;
	pid_t pid;
	int errors; /* a memory file: unlike a pipe, it needs no reader */
	struct event *deadline;
};

static LIST_HEAD(, spawn) children;
static bool shutting_down;

static void
finish(struct spawn *child, int status)
{
	struct buf said = { 0 };

	LIST_REMOVE(child, entry);
	if (lseek(child->errors, 0, SEEK_SET) == 0)
		file_read_fd(child->errors, &said, SAID_MAX);
	buf_trim(&said);
	fd_close(&child->errors);
	loop_free(&child->deadline);

	child->plan.ended(child->plan.arg, process_exit_code(status),
	    buf_str(&said));
	buf_free(&said);
	free(child);
}

static void
reap(int signal, short what, void *arg)
{
	struct spawn *child;
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		LIST_FOREACH(child, &children, entry)
			if (child->pid == pid)
				break;
		if (child != NULL)
			finish(child, status);
	}
	if (shutting_down && LIST_EMPTY(&children))
		exit(0);
}

void
spawn_init(void)
{
	loop_signal(SIGCHLD, reap, NULL);
}

static pid_t
start(const struct spawn *child, int sock)
{
	const struct spawn_plan *plan = &child->plan;
	int fds[] = { -1, -1, child->errors, sock, plan->extra[0],
		plan->extra[1] };
	pid_t pid = process_fork(SIGTERM);

	if (pid != 0)
		return pid;
	fd_arrange(fds, PROTO_FD + 1 + plan->extra_count);
	plan->run(plan->arg);
	_exit(1);
}

struct spawn *
spawn(const struct spawn_plan *plan, int *sock)
{
	struct spawn *child;
	int pair[2];

	if (shutting_down) {
		errno = ESHUTDOWN;
		return NULL;
	}
	if (fd_socketpair(pair) == -1)
		return NULL;

	child = xcalloc(1, sizeof(*child));
	child->plan = *plan;
	if ((child->errors = fd_memory_file()) == -1 ||
	    (child->pid = start(child, pair[1])) == -1) {
		fd_close(&child->errors);
		fd_close(&pair[0]);
		fd_close(&pair[1]);
		free(child);
		return NULL;
	}

	fd_close(&pair[1]);
	*sock = pair[0];
	LIST_INSERT_HEAD(&children, child, entry);
	return child;
}

static void
send_signal(const struct spawn *child, int signal)
{
	/* A child just forked may not lead a group yet. */
	if (kill(-child->pid, signal) == -1)
		kill(child->pid, signal);
}

static void
overdue(int fd, short what, void *arg)
{
	send_signal(arg, SIGKILL);
}

void
spawn_end_within(struct spawn *child, int signal, unsigned milliseconds)
{
	if (signal != 0)
		send_signal(child, signal);

	if (child->deadline == NULL) {
		child->deadline = loop_timer(overdue, child);
		loop_after(child->deadline, milliseconds);
	}
}

void
spawn_end(struct spawn *child, int signal)
{
	spawn_end_within(child, signal, GRACE_MS);
}

void
spawn_shut_down(void)
{
	struct spawn *child;

	if (LIST_EMPTY(&children))
		exit(0);

	/* One with a deadline is already on its way out in order. */
	shutting_down = true;
	LIST_FOREACH(child, &children, entry)
		if (child->deadline == NULL)
			spawn_end(child, SIGTERM);
}
