/* The jobs that find a project's branches, and the files in its base. */

#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/git.h"
#include "toyon-sandboxd/jobs/job.h"

#define FOUND_MAX 500
#define BRANCHES_MAX 100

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

/* A remote's HEAD only stands for another of its branches. */
void
job_branches(const struct spec *spec, const struct strv *args)
{
	const struct git git = { .folder = spec->gitdir, .dir = spec->gitdir };
	struct strv all = { 0 }, found = { 0 };
	struct buf out;

	git_confine_to_reading();

	out = git_pipe(&git, NULL, "for-each-ref", "--sort=-committerdate",
	    "--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)",
	    "refs/heads", "refs/remotes", NULL);
	strv_split(&all, buf_str(&out), "\n");
	STRV_FOREACH(name, &all)
		if (found.n < BRANCHES_MAX &&
		    strcasestr(name, args->v[0]) != NULL)
			strv_add(&found, name);
	job_done(strv_list(&found), -1);
}
