/* Looking for whoever may hold a lock, in /proc. */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/locks.h"
#include "toyon-sandboxd/walls/look.h"

/* Among the fields of proc_pid_stat(5) that follow the name. */
#define STATE 0
#define START_TIME 19

/* In milliseconds, or -1 unless it lives and its name starts like one here. */
static int64_t
age_of(const char *process, const char *const *names)
{
	char *path = xasprintf("%s/stat", process);
	struct strv fields = { 0 };
	struct buf text = { 0 };
	const char *name = NULL, *end;
	struct timespec now;
	int64_t age = -1;

	if (file_read(path, &text, 4 * KB) == 0)
		name = strchr(buf_str(&text), '(');
	while (name != NULL && *names != NULL && !text_starts(name, *names))
		names++;
	if (name != NULL && *names != NULL &&
	    (end = strrchr(name, ')')) != NULL)
		strv_split(&fields, end + 1, " ");

	clock_gettime(CLOCK_BOOTTIME, &now);
	if (fields.n > START_TIME && *fields.v[STATE] != 'Z')
		age = now.tv_sec * INT64_C(1000) + now.tv_nsec / 1000000 -
		    strtoll(fields.v[START_TIME], NULL, 10) * 1000 /
			sysconf(_SC_CLK_TCK);

	strv_free(&fields);
	buf_free(&text);
	free(path);
	return age;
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
	bool runs = !look_list("/proc", &processes);

	STRV_FOREACH(process, &processes) {
		int64_t age = age_of(process, ARGV("(git)", "(git-"));

		if (age != -1 && age >= youngest &&
		    (age <= oldest || locks_late(process)))
			runs = true;
	}
	strv_free(&processes);
	return runs;
}

/* A confined job may read another's mounts, but not its namespaces. */
static bool
is_inside(const char *process, const char *id)
{
	char *path = xasprintf("%s/mountinfo", process);
	char *mount = xasprintf("/worktrees/%s/git ", id);
	struct buf text = { 0 };
	bool inside = file_read(path, &text, 16 * MB) == 0 &&
	    strstr(buf_str(&text), mount) != NULL;

	buf_free(&text);
	free(mount);
	free(path);
	return inside;
}

bool
locks_java_runs(const char *id, int64_t youngest)
{
	struct strv processes = { 0 };
	bool runs = !look_list("/proc", &processes);

	STRV_FOREACH(process, &processes)
		if (age_of(process, ARGV("(java)")) >= youngest &&
		    is_inside(process, id))
			runs = true;
	strv_free(&processes);
	return runs;
}

/*
 * Nor may it read their descriptors, but the kernel gives no lease on a file
 * that has a writer.  One that came meanwhile would send SIGIO, which kills.
 */
bool
locks_is_open(int folder, const char *name)
{
	int fd = openat(folder, name,
	    O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	bool open = fd != -1 && fcntl(fd, F_SETSIG, SIGURG) == 0 &&
	    fcntl(fd, F_SETLEASE, F_RDLCK) == -1 && errno == EAGAIN;

	fd_close(&fd);
	return open;
}
