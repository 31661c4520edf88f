/* The probe's questions for Linux. */

#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "toyon-sandboxd/probe/kernel.h"

/* With these arguments the kernel itself would give some other error. */
static const struct {
	const char *name;
	int filtered;
	long number;
	long args[3];
} calls[] = {
	{ "ptrace", EPERM, SYS_ptrace, { -1, -1 } },
	{ "keyctl", EPERM, SYS_keyctl, { -1 } },
	{ "bpf", EPERM, SYS_bpf, { -1, -1, 1 } },
	{ "io_uring", ENOSYS, SYS_io_uring_setup, { 0 } },
	{ "userfaultfd", EPERM, SYS_userfaultfd, { -1 } },
	{ "perf", EPERM, SYS_perf_event_open, { 0 } },
	{ "mount", EPERM, SYS_mount, { 0 } },
	{ "TIOCSTI", EPERM, SYS_ioctl, { -1, TIOCSTI } },
	{ "vsock", EAFNOSUPPORT, SYS_socket, { AF_VSOCK, -1 } },
};

bool
kernel_takes_call(const char *name)
{
	for (size_t i = 0; i < nitems(calls); i++) {
		const long *args = calls[i].args;

		if (strcmp(calls[i].name, name) == 0)
			return syscall(calls[i].number, args[0], args[1],
				   args[2], 0L, 0L) != -1 ||
			    errno != calls[i].filtered;
	}
	log_warnx("no call is named %s", name);
	_exit(2);
}

bool
kernel_shows_process(const char *name)
{
	glob_t found = { 0 };
	bool seen = false;

	glob("/proc/[0-9]*/comm", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc && !seen; i++) {
		struct buf text = { 0 };

		if (file_read(found.gl_pathv[i], &text, KB) == 0) {
			buf_trim(&text);
			seen = strcmp(buf_str(&text), name) == 0;
		}
		buf_free(&text);
	}
	globfree(&found);
	return seen;
}
