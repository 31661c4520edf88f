/* The part of the plan that only Linux has. */

#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/loop.h"
#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/plan.h"

#define MOUNTS "/proc/self/mounts"

/* A poll reports a change once, and the loop's own poll uses that up. */
static struct pollfd witness = { .events = POLLPRI };

void
plan_restrict(void)
{
	const char *tasks = getenv(PLAN_TASKS);
	rlim_t most = tasks != NULL ? strtoull(tasks, NULL, 10) : 0;

	if (most > 0 &&
	    setrlimit(RLIMIT_NPROC, &(struct rlimit){ most, most }) == -1)
		fatal("cannot limit the sandbox's processes");
	if (fcntl(PLAN_RULES_FD, F_GETFD) != -1 &&
	    syscall(SYS_landlock_restrict_self, PLAN_RULES_FD, 0) == -1)
		fatal("cannot apply the sandbox's Landlock rules");
}

/* Nothing inside can mount, so any change is a loss. */
static void
mounts_stirred(int fd, short what, void *arg)
{
	if (poll(&witness, 1, 0) == 1)
		_exit(1);
}

void
plan_watch(void)
{
	int fd = open(MOUNTS, O_RDONLY | O_CLOEXEC);

	if (fd == -1 || (witness.fd = open(MOUNTS, O_RDONLY | O_CLOEXEC)) == -1)
		fatal("cannot open " MOUNTS);
	loop_watch(fd, EV_READ | EV_ET, mounts_stirred, NULL);
}

bool
plan_kernel_refuses(const char *path)
{
	struct statvfs mount = { .f_flag = ST_RDONLY };
	char *at = xstrdup(path);

	while (statvfs(at, &mount) == -1 && strcmp(at, "/") != 0) {
		char *above = path_parent(at);

		free(at);
		at = above;
	}
	free(at);
	return (mount.f_flag & ST_RDONLY) != 0;
}
