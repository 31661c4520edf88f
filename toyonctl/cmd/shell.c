/* shell: a terminal in a worktree's sandbox, which outlasts the command. */

#include <sys/socket.h>

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/log.h"
#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/caught.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"
#include "toyonctl/terminal.h"

#define DETACH_KEY '\035' /* Ctrl-] */
#define END_KEY "\004"

/* A shell drops an end of input that was typed before it was ready for it. */
#define END_AGAIN_MS 200

#define CHUNK (16 * KB)

struct session {
	const struct args *args;
	int number;
	int sock, caught;
	bool interactive, input_ended;
	struct buf keys; /* that the socket has yet to take */
};

static int
field(const json_t *terminal, const char *key)
{
	return (int)json_get_integer(terminal, key);
}

static bool
is_live(const json_t *terminal)
{
	return json_is_null(json_object_get(terminal, "exit"));
}

/* The request is good until the next call. */
static struct request
about(const struct session *s, const char *method, const char *rest)
{
	static char *action;

	free(action);
	action = xasprintf("terminals/%d%s", s->number, rest);
	return api_worktree(s->args, method, action);
}

static bool
set_size(struct request *request)
{
	struct winsize size = terminal_size();

	if (size.ws_row > 0 && size.ws_col > 0)
		request->body = json_pack("{si si}", "rows", size.ws_row,
		    "columns", size.ws_col);
	return request->body != NULL;
}

static void
resize(const struct session *s)
{
	struct request request = about(s, "POST", "/resize");

	if (set_size(&request))
		json_decref(api_json(request));
}

static int
open_new(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "terminals");
	json_t *terminal;
	int number;

	set_size(&request);
	api_set(&request, "term", getenv("TERM"));
	number = field(terminal = api_json(request), "id");
	json_decref(terminal);
	return number;
}

/* The latest that was left, or else a new one. */
static int
choose(const struct args *args)
{
	json_t *all = api_json(api_worktree(args, "GET", "terminals")),
	       *terminal;
	int number = 0;
	size_t i;

	json_array_foreach(all, i, terminal)
		if (is_live(terminal) && field(terminal, "attached") == 0)
			number = field(terminal, "id");
	json_decref(all);
	return number != 0 ? number : open_new(args);
}

/* These return whether to go on. */

static bool
take_keys(struct session *s)
{
	char keys[CHUNK];
	ssize_t n = read(STDIN_FILENO, keys, sizeof(keys));

	if (n == -1 && (errno == EINTR || errno == EAGAIN))
		return true;
	if (n <= 0) {
		s->input_ended = true;
		return !s->interactive;
	}
	buf_add(&s->keys, keys, (size_t)n);
	return !s->interactive || memchr(keys, DETACH_KEY, (size_t)n) == NULL;
}

static bool
show_output(struct session *s)
{
	char output[CHUNK];
	ssize_t n = read(s->sock, output, sizeof(output));

	if (n <= 0)
		fd_close(&s->sock);
	return n > 0 && file_write_fd(STDOUT_FILENO, output, (size_t)n) == 0;
}

static bool
take_signal(const struct session *s)
{
	if (caught_next() != SIGWINCH)
		return false;
	resize(s);
	return true;
}

static bool
step(struct session *s)
{
	bool typing = s->keys.len > 0;
	struct pollfd fds[] = {
		{ s->sock, typing ? POLLIN | POLLOUT : POLLIN },
		{ typing || s->input_ended ? -1 : STDIN_FILENO, POLLIN },
		{ s->caught, POLLIN },
	};
	ssize_t n;

	if (poll(fds, nitems(fds),
		s->input_ended && !typing ? END_AGAIN_MS : -1) == 0)
		buf_adds(&s->keys, END_KEY);
	if ((fds[0].revents & POLLOUT) &&
	    (n = send(s->sock, s->keys.data, s->keys.len,
		 MSG_DONTWAIT | MSG_NOSIGNAL)) > 0)
		buf_drop(&s->keys, (size_t)n);

	return ((fds[0].revents & ~POLLOUT) == 0 || show_output(s)) &&
	    (fds[2].revents == 0 || take_signal(s)) &&
	    (fds[1].revents == 0 || take_keys(s));
}

/* The shell's exit code. */
static int
finish(const struct session *s)
{
	json_t *all = api_json(api_worktree(s->args, "GET", "terminals")),
	       *terminal;
	int code = -1;
	size_t i;

	json_array_foreach(all, i, terminal)
		if (field(terminal, "id") == s->number && !is_live(terminal))
			code = field(terminal, "exit");
	json_decref(all);
	if (code == -1)
		fatalx("the terminal was closed, or its sandbox stopped");
	return code;
}

static int
attend(struct session *s)
{
	s->caught = caught_open();
	caught_watch(SIGWINCH);
	caught_watch(SIGTERM);

	resize(s);
	s->sock = api_door(about(s, "POST", "/attach"));
	if (s->interactive) {
		fprintf(stderr, "Terminal %d. Ctrl-] leaves it running.\n",
		    s->number);
		terminal_make_raw();
	}
	while (step(s))
		continue;
	terminal_restore();
	buf_free(&s->keys);

	if (s->sock == -1)
		return finish(s);
	fprintf(stderr, "\nTo go back to it: toyonctl shell %s %d\n",
	    args_operand(s->args, 0), s->number);
	return 0;
}

static void
show_terminals(json_t *all)
{
	json_t *terminal;
	size_t i;

	json_array_foreach(all, i, terminal)
		if (is_live(terminal))
			print_line("%d  %dx%d  %s", field(terminal, "id"),
			    field(terminal, "columns"), field(terminal, "rows"),
			    field(terminal, "attached") > 0 ? "attached" :
							      "detached");
}

static int
run_shell(const struct args *args)
{
	struct session s = { args, .interactive = terminal_is_ours() };
	const char *which = args_operand(args, 1);

	if (which != NULL && strcmp(which, "ls") == 0) {
		api_report(args, api_worktree(args, "GET", "terminals"),
		    show_terminals);
		return 0;
	}

	/* A script must not type into what the user has left running. */
	if (which == NULL)
		s.number = s.interactive ? choose(args) : open_new(args);
	else if (strcmp(which, "new") == 0)
		s.number = open_new(args);
	else if ((s.number = (int)strtonum(which, 1, INT32_MAX, NULL)) == 0)
		args_refuse(args,
		    "\"%s\" is not new, ls or a terminal's number", which);
	return attend(&s);
}

const struct cmd cmd_shell = {
	.name = "shell",
	.operands = "ID [new | ls | NUMBER]",
	.summary = "Open a terminal in a worktree's sandbox, or go back to one",
	.details = "Ctrl-] leaves it running, and so does a lost connection.",
	.options = WITH(JSON),
	.min = 1,
	.max = 2,
	.run = run_shell,
};
