/* Building a sandbox with namespaces and bubblewrap. */

#include <sys/stat.h>

#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/system/process.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/bounds.h"
#include "toyon-sandboxd/walls/filter.h"
#include "toyon-sandboxd/walls/guard.h"
#include "toyon-sandboxd/walls/launch.h"
#include "toyon-sandboxd/walls/prepare.h"
#include "toyon-sandboxd/walls/procfs.h"
#include "toyon-sandboxd/walls/sockets.h"
#include "toyon-sandboxd/walls/stage.h"
#include "toyon-sandboxd/walls/superuser.h"
#include "toyon-sandboxd/walls/system.h"
#include "toyon-sandboxd/walls/table.h"
#include "toyon-sandboxd/worker/plan.h"

/* The descriptors that follow PLAN_FD, PLAN_RULES_FD and LAUNCH_ARGS_FD. */
#define FILTER_FD "7"
#define INFO_FD "8"
#define BLOCK_FD "9"

static int
filter_file(void)
{
	int fd = launch_memory_file(&(struct buf){ 0 });

	filter_write(fd);
	if (lseek(fd, 0, SEEK_SET) == -1)
		fatal("cannot rewind a memory file");
	return fd;
}

static int
arguments_file(long long tasks)
{
	struct strv args = { 0 };
	struct buf text = { 0 };

	strv_extend(&args,
	    ARGV("--unshare-user", "--unshare-pid", "--unshare-ipc",
		"--unshare-uts", "--unshare-cgroup", "--cap-drop", "ALL",
		"--as-pid-1", "--new-session", "--die-with-parent", "--seccomp",
		FILTER_FD, "--chdir", "/"));

	/* The stage's own mounts say which may hold devices or be written. */
	strv_extend(&args,
	    ARGV("--dev-bind", (STAGE_ROOT), "/", "--proc", "/proc"));
	if (superuser_owns_system())
		strv_extend(&args,
		    ARGV("--info-fd", INFO_FD, "--block-fd", BLOCK_FD));

	/* Over a long life, glibc's cache of freed blocks doubles a worker. */
	strv_extend(&args,
	    ARGV("--setenv", "GLIBC_TUNABLES", "glibc.malloc.tcache_count=0"));
	if (bounds_counted_apart())
		strv_extend(&args,
		    ARGV("--setenv", PLAN_TASKS, xasprintf("%lld", tasks)));

	STRV_FOREACH(arg, &args)
		buf_add(&text, arg, strlen(arg) + 1);
	return launch_memory_file(&text);
}

static void
enter_worktree(void)
{
	if (setns(LAUNCH_USER_FD, CLONE_NEWUSER) == -1 ||
	    setns(LAUNCH_NET_FD, CLONE_NEWNET) == -1)
		fatal("cannot enter the worktree's user namespace");
}

/* Root can give up its ownership of a mount only while it is still root. */
static void
build_root(const struct boundary *b)
{
	if (superuser_owns_system() && unshare(CLONE_NEWNS) == 0) {
		stage_build(b);
		enter_worktree();
		return;
	}

	enter_worktree();
	if (unshare(CLONE_NEWNS) == -1)
		fatal("cannot make a mount namespace");
	stage_build(b);
}

/*
 * Bubblewrap's child waits for a word from its parent before it asks to die
 * with it, and so would wait for ever after a kill at that moment.  This leaves
 * a process to end it, until the worker closes the descriptor that is returned.
 */
static int
watch_over_start(void)
{
	int started[2], self = process_watch(getpid());
	struct pollfd fds[] = { { 0, POLLIN }, { 1, POLLIN } };
	pid_t pid;

	if (self == -1 || fd_pipe(started) == -1 || (pid = fork()) == -1)
		fatal("cannot watch over the sandbox's start");
	if (pid != 0)
		return started[1];

	fd_arrange((int[]){ self, started[0] }, nitems(fds));
	if (poll(fds, nitems(fds), -1) > 0 && fds[0].revents != 0)
		kill(0, SIGKILL);
	_exit(0);
}

static _Noreturn void
become_bwrap(const char *bwrap, struct buf plan, int rules, long long tasks)
{
	const struct procfs_ties ties = superuser_owns_system() ?
	    procfs_guard(&plan) :
	    (struct procfs_ties){ -1, -1, launch_memory_file(&plan) };
	const int fds[] = { -1, -1, STDERR_FILENO, PROTO_FD, ties.plan, rules,
		arguments_file(tasks), filter_file(), ties.info, ties.block,
		watch_over_start() };
	const char *const *argv = ARGV("bwrap", "--args", LAUNCH_ARGS_FD,
	    (SYSTEM_LIBEXEC "/toyon-worker"));

	fd_arrange(fds, nitems(fds));
	if (rules == -1)
		close(PLAN_RULES_FD);
	execve(bwrap, (char *const *)argv, (char *const[]){ NULL });
	fatal("cannot run %s", bwrap);
}

void
launch(const struct spec *spec, enum sandbox_kind kind, bool alone)
{
	char *bwrap = launch_find(spec, "bwrap");
	struct bounds bounds = bounds_choose();
	struct boundary *b;
	int rules;

	process_reset_signals();
	umask(022);
	if (bwrap == NULL)
		fatalx(LAUNCH_NO_BWRAP);

	prepare(spec, kind);
	if (alone)
		prepare_unlock(spec);
	b = boundary_new(spec, kind);
	guard_remember(b);
	if ((rules = sockets_ruleset(b)) == -1)
		sockets_cover(b);

	bounds_enter(&bounds);
	build_root(b);
	if (rules != -1)
		sockets_keep_renames(rules, STAGE_ROOT);
	become_bwrap(bwrap, launch_plan(b), rules, bounds.tasks);
}
