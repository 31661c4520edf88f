/*
 * The system calls that a confined process loses, by class.  What is not named
 * here stays, since a list of all that libc may call breaks with each release.
 */

#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <linux/filter.h>
#include <linux/fs.h>
#include <linux/seccomp.h>

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#include "lib/ipc/proto.h"
#include "lib/log.h"
#include "lib/strv.h"
#include "lib/system/confine_calls.h"

#define NEVER 0

/* Tests of one argument.  The kernel ignores the upper half of an int. */
/* clang-format off */
#define IS(arg, value)		{ arg, SCMP_CMP_MASKED_EQ, UINT32_MAX, value }
#define HAS(arg, bits)		{ arg, SCMP_CMP_MASKED_EQ, bits, bits }
#define IS_NOT(arg, value)	{ arg, SCMP_CMP_NE, value }
#define OVER(arg, value)	{ arg, SCMP_CMP_GT, value }
/* clang-format on */

struct denial {
	unsigned unless; /* any of these is promised */
	const char *calls;
	struct scmp_arg_cmp when; /* always, if left out */
};

static const struct denial denials[] = {
	/* Starting programs. */
	{ NEVER, "fork vfork clone clone3 execve execveat uselib" },

	/* Other processes.  A descriptor can be told whom to signal. */
	{ NEVER,
	    "ptrace process_vm_readv process_vm_writev process_madvise kcmp "
	    "pidfd_open pidfd_getfd pidfd_send_signal perf_event_open "
	    "setpriority ioprio_set sched_setaffinity sched_setattr "
	    "sched_setparam sched_setscheduler migrate_pages move_pages" },
	{ NEVER, "prlimit64", IS_NOT(0, 0) },
	{ NEVER, "prctl", IS(0, PR_SET_DUMPABLE) },
	{ NEVER, "fcntl fcntl64", IS(1, F_SETOWN) },
	{ NEVER, "fcntl fcntl64", IS(1, F_SETOWN_EX) },
	{ NEVER, "ioctl", IS(1, FIOSETOWN) },
	{ NEVER, "ioctl", IS(1, SIOCSPGRP) },

	/* What processes share by name or by number. */
	{ NEVER,
	    "add_key request_key keyctl mq_open mq_unlink msgget msgsnd msgrcv "
	    "msgctl semget semop semtimedop semctl shmget shmat shmctl" },

	/* Mounts and namespaces. */
	{ NEVER,
	    "mount umount2 pivot_root chroot open_tree move_mount fsopen "
	    "fsconfig fsmount fspick mount_setattr unshare setns" },

	/* The kernel's own machinery.  io_uring would bypass this filter. */
	{ NEVER,
	    "io_uring_setup io_uring_enter io_uring_register bpf userfaultfd "
	    "syslog" },

	/* Typing into a terminal. */
	{ NEVER, "ioctl", IS(1, TIOCSTI) },
	{ NEVER, "ioctl", IS(1, TIOCLINUX) },

	/* What Landlock lets be done to any file, in some version or in all. */
	{ NEVER,
	    "chmod fchmod fchmodat chown fchown lchown fchownat chown32 "
	    "fchown32 lchown32 setxattr lsetxattr fsetxattr removexattr "
	    "lremovexattr fremovexattr getxattr lgetxattr listxattr llistxattr "
	    "utime utimes futimesat utimensat utimensat_time64 truncate "
	    "truncate64 inotify_add_watch fanotify_init open_by_handle_at" },
	{ NEVER, "ioctl", IS(1, FS_IOC_SETFLAGS) },
	{ NEVER, "ioctl", IS(1, FS_IOC_FSSETXATTR) },

	/* Files.  A filter cannot see the flags of openat2. */
	{ NEVER, "openat2 mknod mknodat" },
	{ PROMISE_RPATH | PROMISE_WPATH, "open openat readlink readlinkat" },
	{ PROMISE_WPATH,
	    "creat mkdir mkdirat rmdir unlink unlinkat rename renameat "
	    "renameat2 link linkat symlink symlinkat" },
	{ PROMISE_WPATH, "open", HAS(1, O_WRONLY) },
	{ PROMISE_WPATH, "open", HAS(1, O_RDWR) },
	{ PROMISE_WPATH, "open", HAS(1, O_CREAT) },
	{ PROMISE_WPATH, "open", HAS(1, O_TRUNC) },
	{ PROMISE_WPATH, "openat", HAS(2, O_WRONLY) },
	{ PROMISE_WPATH, "openat", HAS(2, O_RDWR) },
	{ PROMISE_WPATH, "openat", HAS(2, O_CREAT) },
	{ PROMISE_WPATH, "openat", HAS(2, O_TRUNC) },

	/* Sockets. */
	{ NEVER, "bind" },
	{ PROMISE_LISTEN, "listen" },
	{ NEVER, "listen", OVER(0, PROTO_FDS - 1) },
	{ PROMISE_ACCEPT, "accept accept4" },
	{ PROMISE_INET, "socket connect" },

	/* Of the families, AF_INET (2) and AF_INET6 (10) are all that stay. */
	{ NEVER, "socket", OVER(0, AF_INET6) },
	{ NEVER, "socket", HAS(0, 1) },
	{ NEVER, "socket", HAS(0, 4) },
	{ NEVER, "socket", IS(0, AF_ATMPVC) },

	/* Datagrams and Fast Open both reach an address without connect. */
	{ NEVER, "socketpair", IS_NOT(0, AF_UNIX) },
	{ NEVER, "socketpair", HAS(1, SOCK_DGRAM) },
	{ NEVER, "sendto sendmmsg", HAS(3, MSG_FASTOPEN) },
	{ NEVER, "sendmsg", HAS(2, MSG_FASTOPEN) },
};

static void
deny(scmp_filter_ctx filter, const struct denial *d)
{
	struct strv calls = { 0 };

	strv_split(&calls, d->calls, " ");
	STRV_FOREACH(call, &calls) {
		int error = seccomp_rule_add_array(filter,
		    SCMP_ACT_ERRNO(EPERM), seccomp_syscall_resolve_name(call),
		    d->when.op != 0, &d->when);

		if (error != 0)
			fatalx("cannot filter %s: %s", call, strerror(-error));
	}
	strv_free(&calls);
}

/*
 * Calls newer than the table, such as fchmodat2 and setxattrat, seem not to
 * exist: libc then makes the older ones.  libseccomp has no rule for a range.
 */
static void
deny_newer_calls(void)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
		    offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, SYS_landlock_restrict_self,
		    0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { nitems(code), code };

	if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == -1)
		fatal("cannot filter system calls; Toyon needs a kernel with "
		      "CONFIG_SECCOMP_FILTER");
}

void
confine_calls(unsigned promises)
{
	/* abort(3) signals its own process. */
	const struct denial signals = { NEVER,
		"kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo",
		IS_NOT(0, (scmp_datum_t)getpid()) };
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
	int error;

	if (filter == NULL)
		fatalx("cannot make a system call filter");
	deny_newer_calls();

	deny(filter, &signals);
	for (size_t i = 0; i < nitems(denials); i++)
		if ((denials[i].unless & promises) == 0)
			deny(filter, &denials[i]);

	if ((error = seccomp_load(filter)) != 0)
		fatalx("cannot filter system calls: %s", strerror(-error));
	seccomp_release(filter);
}
