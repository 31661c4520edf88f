/* What Linux says of the daemon's processes. */

#include <stdlib.h>
#include <string.h>

#include "lib/child.h"
#include "lib/file.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/jobs/doctor.h"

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
