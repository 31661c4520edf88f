/* Building a sandbox with Seatbelt. */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/system/libproc.h"
#include "lib/system/process.h"
#include "lib/system/seatbelt.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/bypath.h"
#include "toyon-sandboxd/walls/guard.h"
#include "toyon-sandboxd/walls/launch.h"
#include "toyon-sandboxd/walls/prepare.h"
#include "toyon-sandboxd/walls/sbpl.h"
#include "toyon-sandboxd/walls/system.h"

static char *mark, *no_mark;

/* A process with no profile, or with a lax one, is allowed both names. */
static bool
is_inside(pid_t pid)
{
	return seatbelt_tells_apart(pid, mark, no_mark);
}

static void
end_sandbox(pid_t worker, pid_t exited)
{
	libproc_kill(is_inside);
}

/*
 * The worker is no process 1: its end ends nothing, and the sandbox can kill
 * it.  So a warden waits outside, and then kills all that wears the profile.
 */
static void
post_warden(void)
{
	mark = xasprintf("toyon.sandbox.%08x%08x", arc4random(), arc4random());
	no_mark = xasprintf("%s.not", mark);
	if (is_inside(getpid()) || !libproc_after_exit(getppid(), end_sandbox))
		fatalx("cannot start the sandbox's warden");
}

static void
expect(bool holds, const char *what)
{
	if (!holds)
		fatalx("Seatbelt did not %s", what);
}

static bool
can_open(const char *path, int flags)
{
	int fd = open(path, flags | O_NONBLOCK | O_CLOEXEC, 0600);
	bool opened = fd != -1;

	fd_close(&fd);
	return opened;
}

/* Apple promises nothing of Seatbelt, so each sandbox tries it before use. */
static void
try_walls(const struct boundary *b)
{
	char *token = home_path("token");
	char *beside = home_path("worktrees/%s/breach", b->spec->id);
	struct stat st;

	expect(can_open(b->folder, O_RDONLY), "show the sandbox its folder");
	expect(!can_open(token, O_RDONLY), "hide the token");
	expect(!can_open(beside, O_WRONLY | O_CREAT), "refuse a write");
	expect(kill(getppid(), 0) == -1 && errno == EPERM,
	    "keep signals inside");
	ROWS_FOREACH(row, b) {
		if (row->access != ACCESS_PROTECTED)
			continue;
		expect(lstat(row->path, &st) == -1 || !S_ISREG(st.st_mode) ||
			!can_open(row->path, O_WRONLY),
		    "protect the agents' settings");
		expect(row->kind != ROW_COVER || lstat(row->path, &st) == -1,
		    "hide a covered path");
	}
	free(beside);
	free(token);
}

static _Noreturn void
become_worker(const char *worker, const struct boundary *b)
{
	char *temp = xasprintf("TMPDIR=%s", strv_getenv(&b->env, "TMPDIR"));

	execve(worker, (char *const *)ARGV("toyon-worker"),
	    (char *const *)ARGV(temp));
	fatal("cannot run %s", worker);
}

static void
arrange(const struct boundary *b)
{
	struct buf plan = launch_plan(b);
	const int fds[] = { -1, -1, STDERR_FILENO, PROTO_FD,
		launch_memory_file(&plan) };

	fd_arrange(fds, nitems(fds));
	buf_free(&plan);
	if (chdir("/") == -1)
		fatal("cannot enter /");
}

void
launch(const struct spec *spec, enum sandbox_kind kind, bool alone)
{
	char *worker = home_program("toyon-worker");
	const struct boundary *b, *enforced;
	struct profile profile;

	process_reset_signals();
	umask(022);
	post_warden();

	prepare(spec, kind);
	if (alone)
		prepare_unlock(spec);
	b = boundary_new(spec, kind);
	guard_remember(b);
	bypath_furnish(b, bypath_stand_in(b));
	enforced = system_enforced(b);
	profile = sbpl_profile(enforced, home_dir(), home_port(), mark);

	arrange(enforced);
	seatbelt_apply(&profile);
	expect(is_inside(getpid()), "mark the sandbox's processes");
	try_walls(enforced);
	become_worker(worker, enforced);
}

char *
launch_explain(const char *said)
{
	return xasprintf("nothing ran, because no sandbox could be built: %s%s",
	    *said != '\0' ? said : "it ended without a word",
	    strstr(said, "Seatbelt did not") != NULL ?
		". Please report this, with the output of sw_vers." :
		"");
}

/* Here a start waits for no other process, so none can be left waiting. */
void
launch_end_strays(void)
{
}
