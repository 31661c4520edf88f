/* What Linux says of the daemon's processes. */

#include <sys/resource.h>
#include <sys/wait.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/ipc/child.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/jobs/doctor.h"
#include "toyon-sandboxd/walls/bounds.h"

#define FOR_A_CGROUP "toyonctl service install gives Toyon one, under cgroup v2"

/* What a confined process's status holds, and what it means if it does not. */
static const struct {
	const char *line;
	const char *lack;
} marks[] = {
	{ "\nSeccomp:\t2\n", "has no system-call filter" },
	{ "\nNoNewPrivs:\t1\n", "can gain privileges" },
	{ "\nCapEff:\t0000000000000000\n", "holds capabilities" },
};

static const char *
lack_of(const char *status, const char *level)
{
	for (size_t i = 0; i < nitems(marks); i++)
		if (strstr(status, marks[i].line) == NULL)
			return marks[i].lack;
	return strcmp(level, "0") == 0 ? "can open any of your files" : NULL;
}

void
doctor_process(struct strv *rows, const char *name, const char *pid,
    const char *level)
{
	char *path = xasprintf("/proc/%s/status", pid);
	char *title = xasprintf("process %s", name);
	struct buf status = { 0 };
	const char *lack;

	if (file_read(path, &status, 64 * KB) == -1)
		doctor_row(rows, title, false,
		    "not running; toyonctl logs may say why");
	else if (strcmp(name, child_role_name(ROLE_SANDBOXD)) == 0)
		doctor_row(rows, title, true,
		    "pid %s: unconfined, as it must be to build sandboxes",
		    pid);
	else if ((lack = lack_of(buf_str(&status), level)) != NULL)
		doctor_row(rows, title, false,
		    "pid %s %s; run toyonctl restart", pid, lack);
	else
		doctor_row(rows, title, true,
		    "pid %s: Landlock %s, seccomp, no capabilities", pid,
		    level);

	buf_free(&status);
	free(title);
	free(path);
}

void
doctor_try_system(struct strv *rows)
{
	doctor_try(rows,
	    (struct wall){ "processes", "only its own can be seen",
		ARGV("process", "toyon-probe"), ARGV("process", "toyon-job") });
	doctor_try(rows,
	    (struct wall){ "system calls",
		"terminal injection, the keyring, bpf and the like are refused",
		ARGV("call", "ptrace"),
		ARGV("call", "TIOCSTI", "call", "keyctl", "call", "bpf", "call",
		    "io_uring", "call", "vsock") });
}

/* The machine's root is exempt, but a container's may not be. */
static bool
limit_binds_user(void)
{
	pid_t pid = fork();
	int status;

	if (pid == 0)
		_exit(setrlimit(RLIMIT_NPROC, &(struct rlimit){ 0, 0 }) == -1 ||
		    fork() != -1);
	return pid != -1 && waitpid(pid, &status, 0) == pid && status == 0;
}

void
doctor_bounds(struct strv *rows)
{
	const char *tasks = "bound on processes", *memory = "bound on memory";
	struct bounds bounds = bounds_choose();
	bool by_cgroup = bounds_has_controller("pids");

	if (by_cgroup || (bounds_counted_apart() && limit_binds_user()))
		doctor_row(rows, tasks, true,
		    "%lld in each sandbox, threads included, by %s",
		    bounds.tasks, by_cgroup ? "its cgroup" : "RLIMIT_NPROC");
	else
		doctor_row(rows, tasks, true,
		    "none: %s that takes a cgroup; " FOR_A_CGROUP,
		    bounds_counted_apart() ? "for root" : "before Linux 5.14");

	if (bounds_has_controller("memory"))
		doctor_row(rows, memory, true,
		    "%lld MB in each sandbox, by its cgroup", bounds.megabytes);
	else
		doctor_row(rows, memory, true,
		    "none, but sandboxes are ended first if it runs out; a "
		    "bound takes a cgroup, and " FOR_A_CGROUP);
}
