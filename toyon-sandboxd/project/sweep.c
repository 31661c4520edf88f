/* The job that deletes, with nobody waiting, what other jobs have discarded. */

#include <sys/resource.h>

#include <string.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/system/confine.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/locks.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/launch.h"

#define NICENESS 19

/* Only Toyon names things at these two levels. */
static void
sweep(const char *folder, bool deeper)
{
	struct strv names = { 0 };

	file_list_visible(folder, &names);
	STRV_FOREACH(name, &names) {
		const char *path = xasprintf("%s/%s", folder, name);

		if (strstr(name, DISK_DISCARDED) != NULL) {
			if (file_remove_tree(path) == -1)
				log_warn("cannot remove %s", path);
		} else if (deeper)
			sweep(path, false);
	}
}

void
job_sweep(const struct spec *spec, const struct strv *args)
{
	const char *folder = home_path("worktrees");

	locks_clear_all();
	launch_end_strays();
	setpriority(PRIO_PROCESS, 0, NICENESS);
	confine_unveil(folder, "rwc");
	confine_files();
	sweep(folder, true);
}
