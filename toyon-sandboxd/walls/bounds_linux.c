/*
 * How many processes a sandbox may have, and how much memory.
 *
 * A cgroup that shares out controllers may hold no process.  So the one that is
 * delegated to Toyon gets a child for the daemon, and one for each sandbox.
 */

#include <sys/file.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/bounds.h"
#include "toyon-sandboxd/walls/look.h"

/* Test runners start a browser, with its hundred threads, for each core. */
#define TASKS_LEAST 4096
#define TASKS_PER_CORE 256

#define CGROUPS "/sys/fs/cgroup"
#define FOR_DAEMON "daemon"
#define FOR_SANDBOX "sandbox."

/* A process that forks while it is moved can leave its child behind. */
#define MOVES_MAX 8

static long long
variable(const char *name, const char *unit, long long usual)
{
	const char *text = getenv(name), *fault = NULL;
	long long value;

	if (text == NULL)
		return usual;
	value = strtonum(text, 32, 4000000, &fault);
	if (fault != NULL)
		fatalx("%s must be a number of %s, from 32 to 4000000; mend "
		       "it, and run toyonctl restart",
		    name, unit);
	return value;
}

struct bounds
bounds_choose(void)
{
	long long tasks = MAX(TASKS_LEAST,
	    TASKS_PER_CORE * sysconf(_SC_NPROCESSORS_ONLN));
	long long memory = (long long)sysconf(_SC_PHYS_PAGES) *
	    sysconf(_SC_PAGESIZE) / (long long)MB;
	struct rlimit user;

	tasks = variable("TOYON_SANDBOX_TASKS", "processes", tasks);
	if (getrlimit(RLIMIT_NPROC, &user) == 0 &&
	    (rlim_t)tasks > user.rlim_cur / 2)
		tasks = (long long)(user.rlim_cur / 2);
	return (struct bounds){ tasks,
		variable("TOYON_SANDBOX_MEMORY", "MB", memory / 8 * 7) };
}

bool
bounds_counted_apart(void)
{
	struct utsname system;

	return uname(&system) == 0 && strverscmp(system.release, "5.14") >= 0;
}

static bool
put(const char *folder, const char *name, const char *text)
{
	char *path = xasprintf("%s/%s", folder, name);
	bool done = file_set(path, text) == 0;

	free(path);
	return done;
}

static void
get(const char *folder, const char *name, const char *separators,
    struct strv *words)
{
	char *path = xasprintf("%s/%s", folder, name);

	file_read_split(path, separators, words, MB);
	free(path);
}

/* The cgroup that is Toyon's to arrange, or NULL.  The caller frees. */
static char *
delegated(void)
{
	const char *leave = getenv("TOYON_CGROUP");
	struct strv lines = { 0 };
	char *top = NULL;

	if (leave == NULL || strcmp(leave, "delegated") != 0)
		return NULL;
	get("/proc/self", "cgroup", "\n", &lines);
	STRV_FOREACH(line, &lines)
		if (top == NULL && text_starts(line, "0::/"))
			top = xasprintf(CGROUPS "%s", line + strlen("0::"));
	strv_free(&lines);

	if (top != NULL && strcmp(path_name(top), FOR_DAEMON) == 0)
		*strrchr(top, '/') = '\0';
	return top;
}

static bool
lists(const char *top, const char *file, const char *controller)
{
	struct strv names = { 0 };
	bool found;

	get(top, file, " \n", &names);
	found = strv_has(&names, controller);
	strv_free(&names);
	return found;
}

bool
bounds_has_controller(const char *name)
{
	char *top = delegated();
	bool has = top != NULL && lists(top, "cgroup.subtree_control", name);

	free(top);
	return has;
}

static bool
vacate(const char *top)
{
	char *folder = xasprintf("%s/" FOR_DAEMON, top);
	bool empty = false;

	mkdir(folder, 0755);
	for (int i = 0; i < MOVES_MAX && !empty; i++) {
		struct strv pids = { 0 };

		get(top, "cgroup.procs", "\n", &pids);
		empty = pids.n == 0;
		STRV_FOREACH(pid, &pids)
			put(folder, "cgroup.procs", pid);
		strv_free(&pids);
	}
	free(folder);
	return empty;
}

/*
 * With cpu, a sandbox's thousand processes weigh as much as the daemon's few.
 */
static bool
share_out(const char *top)
{
	if (!lists(top, "cgroup.controllers", "pids") || !vacate(top))
		return false;
	put(top, "cgroup.subtree_control", "+cpu");
	put(top, "cgroup.subtree_control", "+memory");
	return put(top, "cgroup.subtree_control", "+pids");
}

/* The kernel refuses to remove one that is in use. */
static void
remove_unused(const char *top)
{
	struct strv entries = { 0 };

	look_list(top, &entries);
	STRV_FOREACH(path, &entries)
		if (text_starts(path_name(path), FOR_SANDBOX))
			rmdir(path);
	strv_free(&entries);
}

/* A file is absent if its controller is. */
static void
set(const char *folder, const char *name, long long value)
{
	char *text = xasprintf("%lld", value);

	if (!put(folder, name, text) && errno != ENOENT)
		fatal("cannot set %s/%s", folder, name);
	free(text);
}

static void
join_new(const char *top, const struct bounds *bounds)
{
	char *folder = xasprintf("%s/" FOR_SANDBOX "%d", top, (int)getpid());
	long long bytes = bounds->megabytes * (long long)MB;

	if (mkdir(folder, 0755) == -1)
		fatal("cannot make the cgroup %s", folder);
	set(folder, "cgroup.max.descendants", 0);
	set(folder, "pids.max", bounds->tasks);
	set(folder, "memory.max", bytes);
	set(folder, "memory.swap.max", bytes / 4);
	set(folder, "cgroup.procs", getpid());
	free(folder);
}

void
bounds_enter(const struct bounds *bounds)
{
	char *top = delegated();
	int lock = top != NULL ? open(top, O_RDONLY | O_CLOEXEC) : -1;

	set("/proc/self", "oom_score_adj", 1000);

	/* Another launcher's cgroup looks unused until it has joined it. */
	if (lock != -1 && flock(lock, LOCK_EX) == 0 && share_out(top)) {
		remove_unused(top);
		join_new(top, bounds);
	}
	fd_close(&lock);
	free(top);
}
