/* An agent's own login: its port, clearing up, and forgetting what it saved. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/ipc/callback.h"
#include "lib/loop.h"
#include "lib/system/confine.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"

void
job_login_callback(const struct spec *spec, const struct strv *args)
{
	unsigned port = (unsigned)strtonum(args->v[0], 1024, 65535, NULL);
	int listener, door;

	if (!text_starts(spec->id, "login-") || port == 0)
		job_fail("%s is not a login's port", args->v[0]);
	if ((listener = callback_listen(port)) == -1)
		job_fail("a browser cannot come back to port %u: %s", port,
		    strerror(errno));

	door = job_door(SANDBOX_LOGIN, DOOR_SERVICES);
	loop_renew();
	confine_pledge("stdio accept");
	callback_serve(listener, port, door);
}

void
job_login_end(const struct spec *spec, const struct strv *args)
{
	if (!text_starts(spec->id, "login-"))
		job_fail("%s is not a login", spec->id);
	job_stop_sandboxes();
	disk_remove(home_path("worktrees/%s", spec->id));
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
		disk_remove(entry);
}
