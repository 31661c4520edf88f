/* archive: freeing a worktree's disk. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"

static int
run_archive(const struct args *args)
{
	api_report(args, api_worktree(args, "POST", "archive"), NULL);
	return 0;
}

const struct cmd cmd_archive = {
	.name = "archive",
	.operands = "ID",
	.summary = "Free a worktree's disk, and keep its work and its chat",
	.details = "Uncommitted work is kept too.  ls --all lists what is "
		   "archived.",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_archive,
};
