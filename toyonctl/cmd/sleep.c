/* sleep: ending all that runs in a worktree. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"

static int
run_sleep(const struct args *args)
{
	api_report(args, api_worktree(args, "POST", "sleep"), NULL);
	return 0;
}

const struct cmd cmd_sleep = {
	.name = "sleep",
	.operands = "ID",
	.summary = "End all that runs in a worktree",
	.details = "Its files and its chat stay.  The next command or message "
		   "wakes it.",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_sleep,
};
