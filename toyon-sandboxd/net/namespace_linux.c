/* The namespaces that a worktree's sandboxes share. */

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/net/steps.h"

/* What the kernel counts by user, and other worktrees need too. */
static const char *const counted[] = { "cgroup_namespaces", "inotify_instances",
	"inotify_watches", "ipc_namespaces", "mnt_namespaces", "net_namespaces",
	"pid_namespaces", "user_namespaces", "uts_namespaces" };

static void
write_setting(const char *path, const char *text)
{
	char *what = xasprintf("write %s", path);

	step_check(file_set(path, text), what);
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

/* Seven eighths of what this user namespace may have, or 0 if unknown. */
static long long
share_of(const char *name)
{
	char *path = xasprintf("/proc/sys/user/max_%s", name);
	struct buf text = { 0 };
	long long most = 0;

	if (file_read(path, &text, KB) == 0)
		most = strtoll(buf_str(&text), NULL, 10);
	buf_free(&text);
	free(path);
	return most - most / 8;
}

/* A container may have /proc/sys read-only, and work well otherwise. */
static void
keep_to(const char *name, long long share)
{
	char *path = xasprintf("/proc/sys/user/max_%s", name);
	char *text = xasprintf("%lld", share);

	if (share > 0)
		file_set(path, text);
	free(text);
	free(path);
}

void
namespace_enter(void)
{
	long long shares[nitems(counted)];
	uid_t uid = geteuid();
	gid_t gid = getegid();

	for (size_t i = 0; i < nitems(counted); i++)
		shares[i] = share_of(counted[i]);
	step_check(unshare(CLONE_NEWUSER), "unshare a user namespace");
	write_setting("/proc/self/setgroups", "deny");
	map_to_itself("/proc/self/uid_map", uid);
	map_to_itself("/proc/self/gid_map", gid);
	for (size_t i = 0; i < nitems(counted); i++)
		keep_to(counted[i], shares[i]);

	step_check(unshare(CLONE_NEWNET), "unshare a network namespace");

	/* As fd_unpaced, for every socket in it. */
	file_set("/proc/sys/net/ipv4/tcp_congestion_control", "reno");
}
