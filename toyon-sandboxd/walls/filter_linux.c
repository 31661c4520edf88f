/*
 * The system calls that no build needs, and that open much of the kernel or
 * reach past the namespaces.  ptrace, user namespaces and chroot stay, for
 * debuggers and for Chromium's own sandbox.
 */

#include <sys/ioctl.h>
#include <sys/socket.h>

#include <errno.h>
#include <seccomp.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/cdefs.h"
#include "lib/log.h"
#include "toyon-sandboxd/walls/filter.h"

static const char *const forbidden[] = {
	/* The keyring is shared with the user's other programs. */
	"add_key", "keyctl", "request_key",

	"bpf", "perf_event_open", "userfaultfd", "fanotify_init", "syslog",
	"open_by_handle_at", "lookup_dcookie", "uselib",

	"mount", "umount2", "pivot_root", "fsopen", "fsconfig", "fsmount",
	"fspick", "move_mount", "open_tree", "mount_setattr",

	"init_module", "finit_module", "delete_module", "kexec_load",
	"kexec_file_load", "reboot", "swapon", "swapoff", "acct", "quotactl",
	"quotactl_fd", "iopl", "ioperm", "vhangup"
};

/* Told that these do not exist, runtimes fall back on plain calls. */
static const char *const absent[] = { "io_uring_setup", "io_uring_enter",
	"io_uring_register" };

/* These type into a terminal, or change its driver. */
static const uint32_t requests[] = { TIOCSTI, TIOCLINUX, TIOCSETD };

static void
check(int result)
{
	errno = -result;
	if (result < 0)
		fatal("cannot make the sandbox's system-call filter");
}

static void
deny(scmp_filter_ctx filter, const char *name, uint32_t error)
{
	int number = seccomp_syscall_resolve_name(name);

	/* Below zero, this kind of processor has no such call. */
	if (number == __NR_SCMP_ERROR)
		fatalx("libseccomp does not know %s; upgrade it", name);
	if (number >= 0)
		check(seccomp_rule_add(filter, SCMP_ACT_ERRNO(error), number,
		    0));
}

/* vsock, for one, belongs to no network namespace. */
static void
deny_families(scmp_filter_ctx filter, int call)
{
	const uint32_t action = SCMP_ACT_ERRNO(EAFNOSUPPORT);

	check(seccomp_rule_add(filter, action, call, 1,
	    SCMP_A0(SCMP_CMP_GT, AF_NETLINK)));
	for (unsigned family = AF_INET + 1; family < AF_NETLINK; family++)
		if (family != AF_INET6)
			check(seccomp_rule_add(filter, action, call, 1,
			    SCMP_A0(SCMP_CMP_EQ, family)));
}

void
filter_write(int fd)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);

	if (filter == NULL)
		check(-ENOMEM);

	/* A 32-bit call can hide its arguments from the filter. */
	check(seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH,
	    SCMP_ACT_KILL_PROCESS));

	for (size_t i = 0; i < nitems(forbidden); i++)
		deny(filter, forbidden[i], EPERM);
	for (size_t i = 0; i < nitems(absent); i++)
		deny(filter, absent[i], ENOSYS);
	deny_families(filter, SCMP_SYS(socket));
	deny_families(filter, SCMP_SYS(socketpair));

	/* The kernel reads only the low half of a request. */
	for (size_t i = 0; i < nitems(requests); i++)
		check(seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM),
		    SCMP_SYS(ioctl), 1,
		    SCMP_A1(SCMP_CMP_MASKED_EQ, UINT32_MAX, requests[i])));

	/*
	 * A limit on its processor time would have the kernel kill process 1.
	 */
	check(seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM),
	    SCMP_SYS(prlimit64), 2, SCMP_A0(SCMP_CMP_MASKED_EQ, UINT32_MAX, 1),
	    SCMP_A2(SCMP_CMP_NE, 0)));

	check(seccomp_export_bpf(filter, fd));
	seccomp_release(filter);
}
