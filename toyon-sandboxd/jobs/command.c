/* Running a program from a job, outside or in a sandbox, and waiting for it. */

#include <sys/wait.h>

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/ipc/door.h"
#include "lib/log.h"
#include "lib/system/keeper.h"
#include "lib/system/process.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/jobs/command.h"
#include "toyon-sandboxd/jobs/job.h"

#define CHUNK (64 * KB)
#define ERR_KEPT (4 * KB)
#define LINE_KEPT (4 * KB)

/* What docker compose takes to stop its containers. */
#define SERVER_GRACE_MS 11000

enum {
	IN,
	OUT,
	ERR
};

struct running {
	struct command *command;
	int streams[3];
	int ended; /* readable once it has exited: a door, or a process_watch */
	pid_t pid; /* outside only */
	time_t started;
	bool ending;

	int source;	    /* where more input comes from, or -1 */
	struct buf fetched; /* the last that came from there */
	const char *unsent;
	size_t unsent_len;

	struct buf lines[3]; /* the unfinished one of each output */
};

static _Noreturn void
fail(const struct running *r, const char *doing)
{
	job_fail("cannot %s %s: %s", doing, r->command->argv[0],
	    strerror(errno));
}

static _Noreturn void
become(const struct command *c, const int streams[3], pid_t job)
{
	const char *folder = c->folder != NULL ? c->folder : "/";
	sigset_t held;

	/* A job that holds SIGTERM off does so for its program too. */
	sigprocmask(SIG_SETMASK, NULL, &held);
	if (sigismember(&held, SIGTERM))
		process_follow_parent(job, SIGKILL);
	else {
		process_follow_parent(job, SIGTERM);
		process_reset_signals();
	}
	fd_arrange(streams, 3);
	log_init("toyon", false);

	for (size_t i = 0; c->env != NULL && c->env[i] != NULL; i++)
		putenv(xstrdup(c->env[i]));
	if (chdir(folder) == -1) {
		log_warn("cannot enter %s", folder);
		_exit(EXIT_CANNOT_RUN);
	}
	if (c->end_fd != 0)
		keeper_fork(SERVER_GRACE_MS);
	execvp(c->argv[0], (char *const *)c->argv);
	log_warn("cannot run %s", c->argv[0]);
	_exit(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

static void
start_outside(struct running *r)
{
	pid_t job = getpid();
	int theirs[3], ends[2];

	for (int i = IN; i <= ERR; i++) {
		if (fd_pipe(ends) == -1)
			fail(r, "make a pipe for");
		theirs[i] = ends[i == IN ? 0 : 1];
		r->streams[i] = ends[i == IN ? 1 : 0];
	}

	if ((r->pid = fork()) == 0)
		become(r->command, theirs, job);
	if (r->pid == -1 || (r->ended = process_watch(r->pid)) == -1)
		fail(r, "start");
	for (int i = IN; i <= ERR; i++)
		fd_close(&theirs[i]);
}

static void
start_inside(struct running *r)
{
	const struct command *c = r->command;
	struct door_run run = { c->argv, c->env, c->folder, RUN_PIPES };
	char *why;

	r->ended = job_door(c->sandbox, DOOR_RUN);
	if ((why = door_start(r->ended, &run, r->streams)) != NULL)
		job_fail("%s", why);
}

static void
fetch_input(struct running *r)
{
	char *room = buf_reserve(&r->fetched, CHUNK);
	ssize_t n = read(r->source, room, CHUNK);

	if (n == -1 && errno != EINTR && errno != EAGAIN)
		fail(r, "read the input for");
	if (n == 0)
		r->source = -1;
	r->unsent = room;
	r->unsent_len = n > 0 ? (size_t)n : 0;
}

static void
send_input(struct running *r)
{
	ssize_t n = write(r->streams[IN], r->unsent, r->unsent_len);

	if (n > 0) {
		r->unsent += n;
		r->unsent_len -= (size_t)n;
	} else if (errno != EINTR && errno != EAGAIN) {
		/* It wants no more; its exit code will tell if that is bad. */
		r->unsent_len = 0;
		r->source = -1;
	}
}

static void
end_line(struct running *r, struct buf *line)
{
	if (line->len > 0)
		r->command->on_line(buf_str(line));
	buf_drop(line, line->len);
}

static void
split_lines(struct running *r, struct buf *line, const char *bytes, size_t len)
{
	for (size_t i = 0; i < len; i++)
		if (bytes[i] == '\n' || bytes[i] == '\r')
			end_line(r, line);
		else if (line->len < LINE_KEPT)
			buf_add(line, &bytes[i], 1);
}

static void
keep(struct running *r, int stream, const char *bytes, size_t len)
{
	struct command *c = r->command;

	if (c->on_line != NULL)
		split_lines(r, &r->lines[stream], bytes, len);

	if (c->on_output != NULL)
		c->on_output(bytes, len);
	else if (stream == ERR) {
		buf_add(&c->err, bytes, len);
		if (c->err.len > ERR_KEPT)
			buf_drop(&c->err, c->err.len - ERR_KEPT);
	} else if (c->output_fd != 0) {
		if (file_write_fd(c->output_fd, bytes, len) == -1)
			fail(r, "store the output of");
	} else if (c->out.len + len > COMMAND_OUTPUT_MAX)
		job_fail("%s wrote more than %zu MB", c->argv[0],
		    COMMAND_OUTPUT_MAX / MB);
	else
		buf_add(&c->out, bytes, len);
}

/* Returns how much there was. */
static size_t
collect(struct running *r, int stream)
{
	static char chunk[CHUNK];
	ssize_t n = read(r->streams[stream], chunk, sizeof(chunk));

	if (n > 0) {
		keep(r, stream, chunk, (size_t)n);
		return (size_t)n;
	}
	if (n == 0 || (errno != EINTR && errno != EAGAIN))
		fd_close(&r->streams[stream]);
	return 0;
}

static time_t
now(void)
{
	struct timespec ts;

	clock_gettime(CLOCK_MONOTONIC, &ts);
	return ts.tv_sec;
}

/* In milliseconds, for poll. */
static int
time_left(const struct running *r)
{
	const struct command *c = r->command;
	time_t left = r->started + c->seconds - now();

	if (c->seconds == 0)
		return c->on_pulse != NULL ? 1000 : -1;
	if (left <= 0)
		job_fail("%s did not finish in %d seconds, and was stopped",
		    c->argv[0], c->seconds);
	return (int)left * 1000;
}

static void
terminate(struct running *r)
{
	struct msg m = msg_new(MSG_SIGNAL, 0);

	r->ending = true;
	if (r->command->inside) {
		msg_put_u32(&m, SIGTERM);
		msg_send(r->ended, &m);
	} else
		kill(r->pid, SIGTERM);
}

/* Moves what is ready to move.  Returns whether the command still runs. */
static bool
step(struct running *r)
{
	struct pollfd fds[] = {
		[IN] = { r->streams[IN], POLLOUT },
		[OUT] = { r->streams[OUT], POLLIN },
		[ERR] = { r->streams[ERR], POLLIN },
		{ r->ended, POLLIN },
		{ r->command->end_fd != 0 && !r->ending ? r->command->end_fd :
							  -1,
		    POLLIN },
	};
	bool fetching = r->unsent_len == 0;

	if (fetching) {
		fds[IN] = (struct pollfd){ r->source, POLLIN };
		if (r->source == -1)
			fd_close(&r->streams[IN]);
	}
	if (poll(fds, nitems(fds), time_left(r)) == -1 && errno != EINTR)
		fail(r, "wait for");
	if (r->command->on_pulse != NULL)
		r->command->on_pulse();

	if (fds[IN].revents != 0)
		(fetching ? fetch_input : send_input)(r);
	for (int i = OUT; i <= ERR; i++)
		if (fds[i].revents != 0)
			collect(r, i);
	if (fds[ERR + 2].revents != 0)
		terminate(r);
	return fds[ERR + 1].revents == 0;
}

/* Takes what is there now: a child left behind may never close the stream. */
static void
drain(struct running *r, int stream)
{
	size_t left = fd_waiting(r->streams[stream]), n;

	while (left > 0 && (n = collect(r, stream)) > 0)
		left -= n < left ? n : left;
	end_line(r, &r->lines[stream]);
	buf_free(&r->lines[stream]);
}

static int
exit_code(const struct running *r)
{
	int status;

	if (r->command->inside) {
		if ((status = door_wait(r->ended)) == -1)
			job_fail("the sandbox was stopped while %s ran in it; "
				 "try again",
			    r->command->argv[0]);
		return status;
	}

	while (waitpid(r->pid, &status, 0) == -1)
		if (errno != EINTR)
			fail(r, "wait for");
	return process_exit_code(status);
}

struct running *
command_start(struct command *c)
{
	struct running *r = xcalloc(1, sizeof(*r));

	*r = (struct running){ .command = c, .source = -1 };
	if (c->input != NULL) {
		r->unsent = c->input->data;
		r->unsent_len = c->input->len;
	} else if (c->input_fd != 0)
		r->source = c->input_fd;

	signal(SIGPIPE, SIG_IGN);
	(c->inside ? start_inside : start_outside)(r);
	for (int i = IN; i <= ERR; i++)
		if (fd_nonblock(r->streams[i]) == -1)
			fail(r, "use the streams of");
	return r;
}

int
command_finish(struct running *r)
{
	int code;

	r->started = now();
	while (step(r))
		continue;
	code = exit_code(r);
	drain(r, OUT);
	drain(r, ERR);
	buf_trim(&r->command->err);

	for (int i = IN; i <= ERR; i++)
		fd_close(&r->streams[i]);
	fd_close(&r->ended);
	buf_free(&r->fetched);
	free(r);
	return code;
}

int
command_run(struct command *c)
{
	return command_finish(command_start(c));
}

void
command_free(struct command *c)
{
	buf_free(&c->out);
	buf_free(&c->err);
}
