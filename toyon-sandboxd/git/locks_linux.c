/* Looking for a running git in /proc. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/locks.h"
#include "toyon-sandboxd/walls/look.h"

/* Among the fields of proc_pid_stat(5) that follow the name. */
#define STATE 0
#define START_TIME 19

/* In milliseconds since the boot, or -1 unless it is a live git. */
static int64_t
start_of_git(const char *process)
{
	char *path = xasprintf("%s/stat", process);
	struct strv fields = { 0 };
	struct buf text = { 0 };
	const char *name, *end;
	int64_t start = -1;

	if (file_read(path, &text, 4 * KB) == 0 &&
	    (name = strchr(buf_str(&text), '(')) != NULL &&
	    (text_starts(name, "(git)") || text_starts(name, "(git-")) &&
	    (end = strrchr(name, ')')) != NULL)
		strv_split(&fields, end + 1, " ");
	if (fields.n > START_TIME && *fields.v[STATE] != 'Z')
		start = strtoll(fields.v[START_TIME], NULL, 10) * 1000 /
		    sysconf(_SC_CLK_TCK);

	strv_free(&fields);
	buf_free(&text);
	free(path);
	return start;
}

/* Git commit -p writes its lock anew after each answer, and then holds it. */
static bool
locks_late(const char *process)
{
	const char *const *verbs = ARGV("am", "cherry-pick", "commit", "fetch",
	    "rebase", "revert");
	char *path = xasprintf("%s/cmdline", process);
	struct buf text = { 0 };
	bool late = file_read(path, &text, MB) == -1 && errno == EFBIG;

	for (size_t at = 0; at < text.len;
	     at += strlen(buf_str(&text) + at) + 1)
		for (const char *const *verb = verbs; *verb != NULL; verb++)
			late = late || strcmp(buf_str(&text) + at, *verb) == 0;
	buf_free(&text);
	free(path);
	return late;
}

bool
locks_git_runs(int64_t youngest, int64_t oldest)
{
	struct strv processes = { 0 };
	struct timespec time;
	int64_t now, start;
	bool runs;

	clock_gettime(CLOCK_BOOTTIME, &time);
	now = time.tv_sec * INT64_C(1000) + time.tv_nsec / 1000000;
	runs = !look_list("/proc", &processes);
	STRV_FOREACH(process, &processes)
		if ((start = start_of_git(process)) != -1 &&
		    now - start >= youngest &&
		    (now - start <= oldest || locks_late(process)))
			runs = true;
	strv_free(&processes);
	return runs;
}
