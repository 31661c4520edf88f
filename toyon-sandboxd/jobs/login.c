/* Clearing up after an agent's own login, and forgetting what it saved. */

#include <errno.h>
#include <string.h>

#include "lib/file.h"
#include "lib/home.h"
#include "lib/text.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"

static void
remove_or_fail(const char *path)
{
	if (file_remove_tree(path) == -1)
		job_fail("cannot remove %s: %s", path, strerror(errno));
}

void
job_login_end(const struct spec *spec, const struct strv *args)
{
	if (!text_starts(spec->id, "login-"))
		job_fail("%s is not a login", spec->id);
	job_stop_sandboxes();
	remove_or_fail(home_path("worktrees/%s", spec->id));
}

/* The folder stays, as running sandboxes have it mounted. */
void
job_logout(const struct spec *spec, const struct strv *args)
{
	struct strv entries = { 0 };

	if (!text_is_id(spec->agent))
		job_fail("no agent was named to sign out");
	look_list(home_path("logins/%s", spec->agent), &entries);
	STRV_FOREACH(entry, &entries)
		remove_or_fail(entry);
}
