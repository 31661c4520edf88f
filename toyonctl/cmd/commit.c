/* commit: committing a worktree's changes on its own branch. */

#include <stdio.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
show_committed(json_t *done)
{
	if (json_get_flag(done, "made"))
		print_line("Committed %.12s on %s.",
		    print_field(done, "commit"), print_field(done, "branch"));
	else
		puts("Nothing to commit.");
}

static int
run_commit(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "commit");

	api_set(&request, "message", args->opt[OPT_MESSAGE]);
	api_report(args, request, show_committed);
	return 0;
}

const struct cmd cmd_commit = {
	.name = "commit",
	.operands = "ID",
	.summary = "Commit a worktree's changes on its own branch",
	.options = WITH(MESSAGE) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_commit,
};
