/* The job that finds files in a project's base branch. */

#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/git.h"
#include "toyon-sandboxd/jobs/job.h"

#define FOUND_MAX 500

void
job_base_files(const struct spec *spec, const struct strv *args)
{
	const struct git git = { .folder = spec->gitdir, .dir = spec->gitdir };
	struct strv found = { 0 };
	const char *base, *path;
	struct buf out;
	size_t at = 0, limit = strtoull(args->v[1], NULL, 10);

	git_confine_to_reading();

	base = git_commit(&git, xasprintf("refs/heads/%s", spec->base));
	if (*base == '\0')
		return;
	out = git_pipe(&git, NULL, "ls-tree", "-r", "-z", "--name-only",
	    "--full-tree", base, NULL);
	while (found.n < limit && found.n < FOUND_MAX &&
	    (path = git_field(&out, &at)) != NULL)
		if (strcasestr(path, args->v[0]) != NULL)
			strv_add(&found, path);
	job_done(strv_list(&found), -1);
}
