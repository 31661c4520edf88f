/* close: taking a project off the list. */

#include <stdio.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
show_closed(json_t *project)
{
	print_line("Closed %s.", print_field(project, "path"));
	if (json_array_size(json_object_get(project, "archived")) > 0)
		puts("Its worktrees are archived; toyonctl ls --all lists "
		     "them.");
}

static int
run_close(const struct args *args)
{
	struct request request = { "DELETE", "projects" };

	api_set_path(&request, "path", args_operand(args, 0));
	api_report(args, request, show_closed);
	return 0;
}

const struct cmd cmd_close = {
	.name = "close",
	.operands = "[PATH]",
	.summary = "Archive a project's worktrees, and take it off the list",
	.details = "Nothing is lost: open brings it back, and restore each "
		   "worktree.",
	.options = WITH(JSON),
	.max = 1,
	.run = run_close,
};
