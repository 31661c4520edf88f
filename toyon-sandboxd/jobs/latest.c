/* Asking npm's registry, from a sandbox, for a package's latest version. */

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/system/process.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/version.h"
#include "toyon-sandboxd/jobs/command.h"
#include "toyon-sandboxd/jobs/job.h"

#define PATIENCE_S 60

/* The sandbox is an install's, which has these two. */
static char *folders[2];

static void
remove_folders(void)
{
	for (size_t i = 0; i < nitems(folders); i++)
		file_remove_tree(folders[i]);
}

void
job_latest(const struct spec *spec, const struct strv *args)
{
	struct command npm = {
		.argv = ARGV("nice", "npm", "view", "--cache=/tmp/npm",
		    "--json=false", "--color=false", "--no-update-notifier",
		    "--fetch-retries=0", "--fetch-timeout=20000",
		    "--loglevel=error", "--", args->v[0], "dist-tags.latest"),
		.inside = true,
		.sandbox = SANDBOX_INSTALL,
		.seconds = PATIENCE_S,
	};
	int code;

	if (!text_is_id(spec->agent))
		job_fail("the check has no folder");
	folders[0] = home_path("agents/%s.new", spec->agent);
	folders[1] = home_path("worktrees/%s", spec->id);

	/* A daemon that is stopping ends the sandbox, which fails the job. */
	signal(SIGTERM, SIG_IGN);
	atexit(remove_folders);
	code = command_run(&npm);
	job_stop_sandboxes();
	remove_folders();

	buf_trim(&npm.out);
	if (code == EXIT_NOT_FOUND || code == EXIT_CANNOT_RUN)
		job_fail("cannot check for updates: that takes npm, which is "
			 "not on the PATH");
	if (code != 0)
		job_fail("cannot check for updates; check the network and "
			 "npm's registry. npm said: %.*s",
		    (int)strcspn(buf_str(&npm.err), "\n"), buf_str(&npm.err));
	if (!version_is_valid(buf_str(&npm.out)))
		job_fail("cannot check for updates: npm's registry gave no "
			 "version of %s",
		    args->v[0]);
	job_done(ARGV(buf_str(&npm.out)), -1);
}
