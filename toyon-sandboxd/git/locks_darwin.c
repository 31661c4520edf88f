/* Looking for whoever may hold a lock, with libproc. */

#include <sys/proc.h>

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/system/libproc.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/locks.h"

static bool
is_git(const char *name)
{
	return strcmp(name, "git") == 0 || text_starts(name, "git-");
}

static bool
is_java(const char *name)
{
	return strcmp(name, "java") == 0;
}

static bool
one_runs(bool (*wanted)(const char *), int64_t youngest, int64_t oldest)
{
	pid_t *pids = libproc_others();
	struct proc_bsdinfo info;
	struct timespec now;
	bool runs = false;

	clock_gettime(CLOCK_REALTIME, &now);
	for (const pid_t *pid = pids; *pid != 0 && !runs; pid++) {
		int64_t age;

		if (proc_pidinfo(*pid, PROC_PIDTBSDINFO, 0, &info,
			sizeof(info)) != sizeof(info) ||
		    info.pbi_status == SZOMB || !wanted(info.pbi_comm))
			continue;
		age = (now.tv_sec - (int64_t)info.pbi_start_tvsec) * 1000 +
		    (now.tv_nsec / 1000 - (int64_t)info.pbi_start_tvusec) /
			1000;
		runs = age >= youngest && age <= oldest;
	}
	free(pids);
	return runs;
}

bool
locks_git_runs(int64_t youngest, int64_t oldest)
{
	return one_runs(is_git, youngest, oldest);
}

bool
locks_java_runs(const char *id, int64_t youngest)
{
	return one_runs(is_java, youngest, INT64_MAX);
}

bool
locks_is_open(int folder, const char *name)
{
	char place[PATH_MAX], *path;
	pid_t holder = 0;

	if (fcntl(folder, F_GETPATH, place) == -1)
		return true;
	path = xasprintf("%s/%s", place, name);
	proc_listpidspath(PROC_ALL_PIDS, 0, path,
	    PROC_LISTPIDSPATH_EXCLUDE_EVTONLY, &holder, sizeof(holder));
	free(path);
	return holder != 0;
}
