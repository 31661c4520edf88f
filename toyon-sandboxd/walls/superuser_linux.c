/* Keeping from a sandbox what only root may read or change. */

#include <sys/wait.h>

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/system/process.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/mount.h"
#include "toyon-sandboxd/walls/superuser.h"

/* A map cannot be empty.  This one leaves out all who own system files. */
#define ONLY_NOBODY "65534 65534 1\n"

bool
superuser_owns_system(void)
{
	static int owns = -1;
	struct stat st;

	if (owns == -1)
		owns = getuid() == 0 &&
		    (stat("/usr", &st) == -1 || st.st_uid == 0);
	return owns;
}

bool
superuser_only(const struct stat *st)
{
	if (S_ISDIR(st->st_mode) && !(st->st_mode & S_IXOTH))
		return true;
	return !S_ISDIR(st->st_mode) && !(st->st_mode & S_IROTH);
}

static bool
write_map(pid_t pid, const char *name)
{
	char *path = xasprintf("/proc/%d/%s", (int)pid, name);
	bool done = file_set(path, ONLY_NOBODY) == 0;

	free(path);
	return done;
}

/* A user namespace that root has no place in, or -1. */
static int
namespace_of_strangers(void)
{
	pid_t parent = getpid(), pid = fork();
	int fd = -1, status;
	char *path;

	if (pid == -1)
		fatal("cannot fork");
	if (pid == 0) {
		process_follow_parent(parent, SIGKILL);
		if (unshare(CLONE_NEWUSER) == 0)
			raise(SIGSTOP);
		_exit(1);
	}
	if (waitpid(pid, &status, WUNTRACED) == -1 || !WIFSTOPPED(status))
		return -1;

	path = xasprintf("/proc/%d/ns/user", (int)pid);
	if (write_map(pid, "uid_map") && write_map(pid, "gid_map"))
		fd = open(path, O_RDONLY | O_CLOEXEC);
	free(path);
	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
	return fd;
}

bool
superuser_disown(int tree)
{
	static bool tried;
	static int strangers;

	if (!tried)
		strangers = namespace_of_strangers();
	tried = true;
	return strangers != -1 && mount_map_owners(tree, strangers) == 0;
}
