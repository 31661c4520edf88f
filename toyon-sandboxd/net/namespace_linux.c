/* The namespaces that a worktree's sandboxes share. */

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/net/steps.h"

static void
write_setting(const char *path, const char *text)
{
	char *what = xasprintf("write %s", path);
	int fd = step_check(open(path, O_WRONLY | O_CLOEXEC), what);

	step_check(file_write_fd(fd, text, strlen(text)), what);
	close(fd);
	free(what);
}

/* Root too keeps one id alone, so it has no power over others' files. */
static void
map_to_itself(const char *path, unsigned id)
{
	char *line = xasprintf("%u %u 1\n", id, id);

	write_setting(path, line);
	free(line);
}

void
namespace_enter(void)
{
	uid_t uid = geteuid();
	gid_t gid = getegid();

	step_check(unshare(CLONE_NEWUSER), "unshare a user namespace");
	write_setting("/proc/self/setgroups", "deny");
	map_to_itself("/proc/self/uid_map", uid);
	map_to_itself("/proc/self/gid_map", gid);

	step_check(unshare(CLONE_NEWNET), "unshare a network namespace");
}
