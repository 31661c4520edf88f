/* Looking for a running git with libproc. */

#include <sys/proc.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/system/libproc.h"
#include "lib/text.h"
#include "toyon-sandboxd/git/locks.h"

static bool
is_live_git(pid_t pid, struct proc_bsdinfo *info)
{
	return proc_pidinfo(pid, PROC_PIDTBSDINFO, 0, info, sizeof(*info)) ==
	    sizeof(*info) &&
	    info->pbi_status != SZOMB &&
	    (strcmp(info->pbi_comm, "git") == 0 ||
		text_starts(info->pbi_comm, "git-"));
}

bool
locks_git_runs(int64_t youngest, int64_t oldest)
{
	pid_t *pids = libproc_others();
	struct proc_bsdinfo info;
	struct timespec now;
	bool runs = false;

	clock_gettime(CLOCK_REALTIME, &now);
	for (const pid_t *pid = pids; *pid != 0 && !runs; pid++) {
		int64_t age;

		if (!is_live_git(*pid, &info))
			continue;
		age = (now.tv_sec - (int64_t)info.pbi_start_tvsec) * 1000 +
		    (now.tv_nsec / 1000 - (int64_t)info.pbi_start_tvusec) /
			1000;
		runs = age >= youngest && age <= oldest;
	}
	free(pids);
	return runs;
}
