/* Taking the kernel's files in /proc away from a sandbox that runs as root. */

#include <ctype.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/mount.h"
#include "toyon-sandboxd/walls/procfs.h"
#include "toyon-sandboxd/walls/superuser.h"

#define PID_KEY "\"child-pid\":"

enum {
	INFO_FD = 3,
	BLOCK_FD,
	PLAN_OUT_FD
};

/* If bubblewrap ends first, it has said why. */
static void
enter_when_mounted(void)
{
	struct buf info = { 0 };
	const char *pid;
	char byte = 0;
	int mounts;

	if (file_read_fd(INFO_FD, &info, 4 * KB) == -1 ||
	    (pid = strstr(buf_str(&info), PID_KEY)) == NULL)
		_exit(1);
	mounts = open(xasprintf("/proc/%ld/ns/mnt",
			  strtol(pid + strlen(PID_KEY), NULL, 10)),
	    O_RDONLY);

	/* When its mounts are made it takes a byte and closes its end. */
	if (write(BLOCK_FD, &byte, 1) != 1 || read(BLOCK_FD, &byte, 1) != 0)
		_exit(1);
	if (mounts == -1 || setns(mounts, CLONE_NEWNS) == -1 ||
	    look_type("/proc/1") != S_IFDIR)
		fatal("cannot reach the sandbox's /proc");
}

static int
cover_for(int place, const struct stat *st)
{
	if (!superuser_only(st))
		return mount_copy(place, MOUNT_READ_ONLY);
	if (S_ISDIR(st->st_mode))
		return mount_fresh("tmpfs", ARGV("mode", "0"), MOUNT_READ_ONLY);

	/* On a mount that allows no devices, this cannot be opened. */
	return mount_copy(mount_place(AT_FDCWD, "/dev/null"), MOUNT_READ_ONLY);
}

static void
guard(const char *path)
{
	struct stat st;
	int place, cover;

	if (lstat(path, &st) == -1 || S_ISLNK(st.st_mode))
		return;
	if ((place = mount_place(AT_FDCWD, path)) == -1 ||
	    (cover = cover_for(place, &st)) == -1 ||
	    mount_attach(cover, place) == -1)
		fatal("cannot cover %s in the sandbox", path);
}

/* What is under sys/net belongs to the worktree's own network. */
static void
find_private(struct strv *found)
{
	struct strv settings = { 0 };

	look_find("/proc/tty", superuser_only, found);
	look_list("/proc/sys", &settings);
	strv_remove(&settings, "/proc/sys/net");
	STRV_FOREACH(path, &settings)
		look_find(path, superuser_only, found);
	strv_free(&settings);
}

static _Noreturn void
run(const struct buf *plan)
{
	struct strv entries = { 0 }, private = { 0 };

	/* There is time for this while bubblewrap starts. */
	find_private(&private);
	enter_when_mounted();
	if (!look_list("/proc", &entries))
		fatal("cannot list the sandbox's /proc");
	STRV_FOREACH(path, &entries)
		if (!isdigit((unsigned char)*path_name(path)))
			guard(path);
	STRV_FOREACH(path, &private)
		guard(path);
	_exit(file_write_fd(PLAN_OUT_FD, plan->data, plan->len) == 0 ? 0 : 1);
}

struct procfs_ties
procfs_guard(const struct buf *plan)
{
	int info[2], block[2], way[2];
	pid_t pid;

	if (fd_pipe(info) == -1 || fd_socketpair(block) == -1 ||
	    fd_pipe(way) == -1 || (pid = fork()) == -1)
		fatal("cannot start the guard of /proc");
	if (pid == 0) {
		const int fds[] = { -1, -1, STDERR_FILENO, info[0], block[0],
			way[1] };

		fd_arrange(fds, nitems(fds));
		run(plan);
	}
	return (struct procfs_ties){ info[1], block[1], way[0] };
}
