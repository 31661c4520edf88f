/* Running one dev server for as long as it lasts, and keeping its log. */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/port.h"
#include "lib/system/confine.h"
#include "lib/system/platform.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/jobs/unsandboxed.h"

/* A log that reaches this loses its older half. */
#define LOG_MAX MB

#define TAIL_BYTES (4 * KB)
#define TAIL_LINES 20

static int log_fd;
static size_t log_size;
static struct buf tail;
static int told_to_end[2];

/* A server that has no sandbox is the project's, and no agent reads its log. */
static char *
log_folder(const struct spec *spec, const char *where)
{
	if (strcmp(where, "machine") == 0)
		return home_path("logs/%s", spec->project);
	return home_path("worktrees/%s/logs", spec->id);
}

static char *
log_path(const struct spec *spec, const struct strv *args)
{
	if (!text_is_id(args->v[0]))
		job_fail("\"%s\" is no name for a server", args->v[0]);
	return xasprintf("%s/%s.log", log_folder(spec, args->v[1]), args->v[0]);
}

static void
open_log(const char *folder, const char *path, bool in_worktree)
{
	struct stat st;

	/* The folder of a worktree that is being removed must not come back. */
	if (in_worktree)
		mkdir(folder, 0700);
	else
		file_mkdirs(folder);

	log_fd = open(path,
	    O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (log_fd == -1 || fstat(log_fd, &st) == -1)
		job_fail("cannot open %s: %s", path, strerror(errno));
	log_size = (size_t)st.st_size;
}

/* In place, for the sake of whoever follows the file. */
static void
halve_log(void)
{
	static char kept[LOG_MAX / 2];
	ssize_t n = pread(log_fd, kept, sizeof(kept),
	    (off_t)(log_size - sizeof(kept)));
	size_t len = n > 0 ? (size_t)n : 0;
	const char *newline = memchr(kept, '\n', len);
	size_t skip = newline != NULL ? (size_t)(newline + 1 - kept) : 0;

	if (ftruncate(log_fd, 0) == 0)
		file_write_fd(log_fd, kept + skip, len - skip);
	log_size = len - skip;
}

/* A full disk loses output, and is no reason to stop the server. */
static void
write_log(const char *bytes, size_t len)
{
	if (log_size + len > LOG_MAX)
		halve_log();
	if (file_write_fd(log_fd, bytes, len) == 0)
		log_size += len;
}

static void
note(char *line)
{
	write_log(line, strlen(line));
	free(line);
}

static void
take_output(const char *bytes, size_t len)
{
	write_log(bytes, len);
	buf_add(&tail, bytes, len);
	if (tail.len > TAIL_BYTES)
		buf_drop(&tail, tail.len - TAIL_BYTES);
}

static char *
last_lines(void)
{
	size_t start, lines = 0;

	buf_trim(&tail);
	for (start = tail.len; start > 0; start--)
		if (tail.data[start - 1] == '\n' && ++lines == TAIL_LINES)
			break;
	return text_plain(buf_str(&tail) + start, tail.len - start);
}

static void
on_terminate(int number)
{
	int saved = errno; /* NOLINT: errno is safe in a handler */

	if (write(told_to_end[1], "", 1) == -1)
		errno = saved;
}

/* With no network of its own, it may find its port taken. */
static const char *
port_for(const char *given, bool inside)
{
	unsigned port;

	if (PLATFORM_HAS_NAMESPACES || !inside)
		return given;
	port = port_free((unsigned)strtonum(given, 1, 65535, NULL));
	if (port == 0)
		job_fail("cannot find a free port: %s", strerror(errno));
	return xasprintf("%u", port);
}

static void
furnish(const struct spec *spec, const struct strv *args, bool inside,
    struct strv *env)
{
	/* Nobody sits at the server: it must not open a browser, or hold
	 * output. */
	strv_add(env, "BROWSER=none");
	strv_add(env, "PYTHONUNBUFFERED=1");
	strv_extend(env, strv_list(&spec->env));
	strv_setenv(env, "PORT", port_for(args->v[3], inside));
	strv_setenv(env, SERVER_VARIABLE, args->v[0]);
}

void
job_serve(const struct spec *spec, const struct strv *args)
{
	bool inside = strcmp(args->v[1], "machine") != 0;
	const char *line = args->v[2];
	struct strv env = { 0 };
	struct command c;
	int silence[2], code;

	/* Vite and others quit when their input ends, so it never does. */
	if (fd_pipe(told_to_end) == -1 || fd_nonblock(told_to_end[1]) == -1 ||
	    fd_pipe(silence) == -1)
		job_fail("cannot make a pipe: %s", strerror(errno));
	signal(SIGTERM, on_terminate);

	open_log(log_folder(spec, args->v[1]), log_path(spec, args), inside);
	note(xasprintf("[toyon] %s: %s\n",
	    inside ? "starting" : "starting with no sandbox", line));
	furnish(spec, args, inside, &env);
	c = (struct command){ ARGV("sh", "-c", line), strv_list(&env),
		.inside = inside, .sandbox = SANDBOX_WORK,
		.input_fd = silence[0], .on_output = take_output,
		.end_fd = told_to_end[0] };

	if (inside)
		confine_files();
	code = inside ? command_run(&c) : unsandboxed_run(spec, line, &c);

	if (fd_waiting(told_to_end[0]) > 0)
		note(xstrdup("[toyon] stopped\n"));
	else
		note(xasprintf("[toyon] exited with status %d\n", code));
	job_done(ARGV(xasprintf("%d", code), last_lines()), -1);
}

/* The log may be cut at any time, so the client gets a copy. */
void
job_server_log(const struct spec *spec, const struct strv *args)
{
	char *path = log_path(spec, args), *plain;
	struct buf text = { 0 };
	int copy;

	confine_unveil(path, "r");
	confine_files();
	if (file_read(path, &text, 2 * LOG_MAX) == -1 && errno != ENOENT)
		job_fail("cannot read %s: %s", path, strerror(errno));

	plain = text_plain(buf_str(&text), text.len);
	if ((copy = file_in_memory(plain, strlen(plain))) == -1)
		job_fail("cannot copy %s: %s", path, strerror(errno));
	job_done(ARGV(xasprintf("%zu", strlen(plain))), copy);
}
