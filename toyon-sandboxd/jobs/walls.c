/* The job that lists what a worktree's sandboxes see, and why. */

#include <string.h>

#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/system.h"
#include "toyon-sandboxd/walls/table.h"

static const char *const access_names[ACCESS_KINDS] = {
	[ACCESS_HIDDEN] = "hidden",
	[ACCESS_READ] = "read",
	[ACCESS_PROTECTED] = "protected",
	[ACCESS_SCRATCH] = "scratch",
	[ACCESS_WRITE] = "write",
};

static bool
has_same(const struct boundary *b, const struct row *row)
{
	const struct row *other = table_find(b, row->path);

	return strcmp(other->path, row->path) == 0 &&
	    other->access == row->access && other->why != NULL;
}

static void
report(struct strv *results, const struct row *row, const char *sandboxes)
{
	if (row->why != NULL)
		strv_extend(results,
		    ARGV(row->path, access_names[row->access], sandboxes,
			row->why));
}

void
job_walls(const struct spec *spec, const struct strv *args)
{
	const struct boundary *agent = system_enforced(boundary_new(spec,
	    SANDBOX_AGENT));
	const struct boundary *work = system_enforced(boundary_new(spec,
	    SANDBOX_WORK));
	struct strv results = { 0 };

	ROWS_FOREACH(row, agent)
		report(&results, row, has_same(work, row) ? "both" : "agent");
	ROWS_FOREACH(row, work)
		if (!has_same(agent, row))
			report(&results, row, "work");
	job_done(strv_list(&results), -1);
}
