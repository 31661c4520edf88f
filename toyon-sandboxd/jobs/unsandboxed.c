/* Commands that the user approved with "sandbox": false. */

#include "toyon-sandboxd/jobs/unsandboxed.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "toyon-sandboxd/jobs/job.h"

int
unsandboxed_run(const struct spec *spec, const char *line, struct command *c)
{
	const char *argv[] = { "/bin/sh", "-c", line, NULL };
	int code;

	if (*spec->root == '\0' ||
	    path_within(spec->root, home_path("worktrees")))
		job_fail("\"%s\" has no sandbox, so it runs only from a main "
			 "checkout",
		    line);

	c->argv = argv;
	c->folder = spec->root;
	c->inside = false;
	code = command_run(c);
	c->argv = NULL;
	return code;
}
