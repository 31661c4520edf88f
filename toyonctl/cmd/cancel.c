/* cancel: stopping an agent's turn. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"

static int
run_cancel(const struct args *args)
{
	api_report(args, api_worktree(args, "POST", "cancel"), NULL);
	return 0;
}

const struct cmd cmd_cancel = {
	.name = "cancel",
	.operands = "ID",
	.summary = "Stop the agent's turn",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_cancel,
};
