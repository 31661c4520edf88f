/* setup: running a worktree's setup again. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"

static int
run_setup(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "setup");

	api_set_flag(&request, "trust", args->opt[OPT_TRUST] != NULL);
	api_report(args, request, NULL);
	return 0;
}

const struct cmd cmd_setup = {
	.name = "setup",
	.operands = "ID",
	.summary = "Run a worktree's setup again",
	.details =
	    "It reads the project's settings afresh, copies the files that the "
	    "worktree\nlacks, and returns when the last command has ended.",
	.options = WITH(TRUST) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_setup,
};
