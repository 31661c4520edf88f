/* pr: the state of a worktree's pull request. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/pull.h"

static int
run_pr(const struct args *args)
{
	api_report(args, api_worktree(args, "GET", "pr"), pull_show);
	return 0;
}

const struct cmd cmd_pr = {
	.name = "pr",
	.operands = "ID",
	.summary = "Show the state and checks of a worktree's pull request",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_pr,
};
