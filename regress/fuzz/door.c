/*
 * A job, with a script in place of the worker behind its doors.  The first line
 * says what the job does.  Each piece after it, up to a line "~~", is all that
 * comes through the next door, a message to a line.
 */

#include <sys/socket.h>

#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/ipc/callback.h"
#include "lib/loop.h"
#include "lib/terms/home.h"
#include "regress/fuzz/peers.h"
#include "toyon-sandboxd/jobs/command.h"
#include "toyon-sandboxd/jobs/job.h"

/* A socket has room for so many, unread. */
#define MESSAGES_MAX 16

int __real_command_run(struct command *);
int __wrap_job_door(enum sandbox_kind, enum door_kind);

static char *script;

int
__wrap_job_door(enum sandbox_kind sandbox, enum door_kind door)
{
	char *piece = fuzz_cut(&script, "\n~~\n");
	int pair[2];

	ENSURE(fd_socketpair(pair) == 0);
	for (int i = 0; i < MESSAGES_MAX && *piece != '\0'; i++) {
		struct msg m = peer_message(fuzz_cut(&piece, "\n"), 0);

		ENSURE(msg_send(pair[1], &m));
	}
	ENSURE(shutdown(pair[1], SHUT_WR) == 0);
	return pair[0];
}

static void
take_line(const char *line)
{
	ENSURE(strpbrk(line, "\r\n") == NULL);
}

static void
take_output(const char *bytes, size_t len)
{
	ENSURE(len > 0);
}

/* Each letter is one way in which jobs run their commands. */
static void
run(const char *letters)
{
	struct command c = { ARGV("true"), .inside = true };
	struct buf input = { 0 };
	int code;

	buf_adds(&input, letters);
	if (strchr(letters, 'i') != NULL)
		c.input = &input;
	if (strchr(letters, 'I') != NULL)
		c.input_fd = peer_descriptor('F', letters);
	if (strchr(letters, 'O') != NULL)
		c.output_fd = fd_memory_file();
	if (strchr(letters, 'e') != NULL)
		c.end_fd = peer_descriptor('p', "");
	if (strchr(letters, 'l') != NULL)
		c.on_line = take_line;
	if (strchr(letters, 'o') != NULL)
		c.on_output = take_output;

	code = __real_command_run(&c);
	ENSURE(code >= 0 && code < 256);
}

static int listener, login_door;

static void
serve_callback(void)
{
	callback_serve(listener, 1024, login_door);
}

/* A browser comes back from a login.  Nothing may end the job. */
static void
call_back(void)
{
	struct sockaddr_storage address;
	socklen_t len = sizeof(address);
	int browser = socket(AF_INET, SOCK_STREAM, 0);

	fuzz_may_exit = false;
	login_door = __wrap_job_door(SANDBOX_LOGIN, DOOR_SERVICES);
	ENSURE((listener = callback_listen(0)) != -1 &&
	    getsockname(listener, (struct sockaddr *)&address, &len) == 0 &&
	    connect(browser, (struct sockaddr *)&address, len) == 0 &&
	    write(browser, "GET", 3) == 3);
	peer_run(serve_callback);
	peer_settle();
}

FUZZ_FORKED(door)
{
	struct spec spec = { "one", "app", "/app", "/app/.git", "one", "main" };
	char *line = fuzz_cut(&data, "\n");
	const char *name = fuzz_cut(&line, " ");
	struct strv args = { 0 };
	int pair[2];

	script = data;
	if (strcmp(name, "callback") == 0) {
		call_back();
		return;
	}

	fuzz_may_exit = true;
	closefrom(PROTO_FD);
	ENSURE(fd_socketpair(pair) == 0 && pair[0] == PROTO_FD &&
	    file_mkdirs(home_path("worktrees/one")) == 0);
	strv_extend(&args, ARGV("a", line, "new"));
	if (strcmp(name, "run") == 0)
		run(line);
	if (strcmp(name, "read") == 0 || strcmp(name, "save") == 0)
		job_find(name)->run(&spec, &args);
}
