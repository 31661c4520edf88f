/* Ending what is left of a sandbox whose start was cut short. */

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/launch.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/system.h"

static bool
read_of(long pid, const char *name, struct buf *text)
{
	char *path = xasprintf("/proc/%ld/%s", pid, name);
	bool done = file_read(path, text, 64 * KB) == 0;

	free(path);
	return done;
}

static bool
is_our_bwrap(long pid)
{
	static const char ours[] = "bwrap\0--args\0" LAUNCH_ARGS_FD
				   "\0" SYSTEM_LIBEXEC "/toyon-worker";
	struct buf text = { 0 };
	bool is = read_of(pid, "cmdline", &text) && text.len == sizeof(ours) &&
	    memcmp(buf_str(&text), ours, sizeof(ours)) == 0;

	buf_free(&text);
	return is;
}

/* Process 1 of a sandbox, without the bubblewrap that was to let it go on. */
static bool
is_stray(long pid)
{
	struct buf status = { 0 };
	const char *parent, *ids, *end;
	bool stray = is_our_bwrap(pid) && read_of(pid, "status", &status) &&
	    (parent = strstr(buf_str(&status), "\nPPid:")) != NULL &&
	    (ids = strstr(parent, "\nNSpid:")) != NULL &&
	    (end = strchr(ids + 1, '\n')) != NULL &&
	    strncmp(end - 2, "\t1", 2) == 0 &&
	    !is_our_bwrap(strtol(parent + strlen("\nPPid:"), NULL, 10));

	buf_free(&status);
	return stray;
}

void
launch_end_strays(void)
{
	struct strv processes = { 0 };

	look_list("/proc", &processes);
	STRV_FOREACH(process, &processes) {
		long pid = strtol(path_name(process), NULL, 10);

		if (pid > 1 && is_stray(pid))
			kill((pid_t)pid, SIGKILL);
	}
	strv_free(&processes);
}
