/* checkpoints: the points that a worktree can be rewound to. */

#include <stdio.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
show_checkpoints(json_t *checkpoints)
{
	struct table table = { .columns = 3, .headed = true };
	json_t *c;
	size_t i;

	if (json_array_size(checkpoints) == 0) {
		fputs("No checkpoints yet; each turn starts with one.\n",
		    stderr);
		return;
	}
	print_add_row(&table, ARGV("NAME", "TAKEN BEFORE", "COMMIT"));
	json_array_foreach(checkpoints, i, c)
		print_add_row(&table,
		    ARGV(print_field(c, "name"), print_field(c, "before"),
			print_field(c, "commit")));
	print_table(&table);
}

static int
run_checkpoints(const struct args *args)
{
	api_report(args, api_worktree(args, "GET", "checkpoints"),
	    show_checkpoints);
	return 0;
}

const struct cmd cmd_checkpoints = {
	.name = "checkpoints",
	.operands = "ID",
	.summary = "List the points that a worktree can be rewound to",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_checkpoints,
};
