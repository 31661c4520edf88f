/* restore: bringing a worktree back. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"

static int
run_restore(const struct args *args)
{
	api_report(args, api_worktree(args, "POST", "restore"), NULL);
	return 0;
}

const struct cmd cmd_restore = {
	.name = "restore",
	.operands = "ID",
	.summary =
	    "Bring back an archived worktree, or what was deleted of one",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_restore,
};
