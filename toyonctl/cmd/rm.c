/* rm: removing a worktree. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"

static int
run_rm(const struct args *args)
{
	struct request request = api_worktree(args, "DELETE", NULL);

	api_set_flag(&request, "force", args->opt[OPT_FORCE] != NULL);
	api_report(args, request, NULL);
	return 0;
}

const struct cmd cmd_rm = {
	.name = "rm",
	.operands = "ID",
	.summary = "Remove a worktree whose work has landed",
	.options = WITH(FORCE) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_rm,
};
