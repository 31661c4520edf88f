/*
 * usage: collect COMMAND...
 * Runs the command, and prints what sanitizers say in any process that comes of
 * it.  Fails if they say anything.
 */

#include <sys/ioctl.h>
#include <sys/wait.h>

#include <linux/filter.h>
#include <linux/seccomp.h>

#include <err.h>
#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "regress/sanitize/channel.h"

#define LOAD(field) \
	BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))

/* It holds CAP_SYS_ADMIN in a test's namespaces, so needs no no_new_privs. */
static int
listen_for_reports(void)
{
	struct sock_filter code[] = {
		LOAD(nr),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CHANNEL_CALL, 0, 3),
		LOAD(args[0]),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CHANNEL_MARK, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { sizeof(code) / sizeof(*code), code };
	long fd = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
	    SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);

	if (fd == -1)
		err(2, "cannot listen for reports");
	return (int)fd;
}

static void
print_heading(unsigned pid)
{
	char path[32], name[32] = "?\n";
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%u/comm", pid);
	if ((file = fopen(path, "r")) != NULL) {
		if (fgets(name, sizeof(name), file) == NULL)
			warn("%s", path);
		fclose(file);
	}
	fprintf(stderr, "\nA sanitizer reports from %s", name);
}

static bool
print_piece(int listener)
{
	static unsigned speaker;
	struct seccomp_notif call = { 0 };
	char text[CHANNEL_WORDS * sizeof(long) + 1] = "";

	if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) == -1)
		return false;
	if (call.pid != speaker)
		print_heading(speaker = call.pid);
	memcpy(text, &call.data.args[1], sizeof(text) - 1);
	fputs(text, stderr);

	ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND,
	    &(struct seccomp_notif_resp){ .id = call.id });
	return true;
}

int
main(int argc, char **argv)
{
	struct pollfd watched[] = { { listen_for_reports(), POLLIN },
		{ -1, POLLIN } };
	bool reported = false;
	int status;
	pid_t pid;

	if (argc < 2)
		errx(2, "usage: collect COMMAND...");
	if ((pid = fork()) == 0) {
		execvp(argv[1], argv + 1);
		err(2, "%s", argv[1]);
	}
	if (pid == -1 ||
	    (watched[1].fd = (int)syscall(SYS_pidfd_open, pid, 0)) == -1)
		err(2, "cannot start %s", argv[1]);

	while (poll(watched, 2, -1) > 0 && watched[0].revents & POLLIN)
		reported |= print_piece(watched[0].fd);
	if (waitpid(pid, &status, 0) == -1)
		err(2, "cannot wait for %s", argv[1]);
	return reported || status != 0;
}
