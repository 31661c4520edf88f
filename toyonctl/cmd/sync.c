/* sync: merging the base into a worktree. */

#include <stdio.h>
#include <string.h>

#include "toyonctl/cmd.h"
#include "toyonctl/fixable.h"
#include "toyonctl/print.h"

static void
show_synced(const json_t *done)
{
	const char *state = print_field(done, "state");
	const char *base = print_field(done, "base");
	const json_t *paths = json_object_get(done, "conflicts");

	if (strcmp(state, "current") == 0)
		print_line("The worktree has all of %s already.", base);
	else if (strcmp(state, "merged") == 0)
		print_line("Merged %s into the worktree.", base);
	else {
		print_line("The work conflicts with %s in:", base);
		print_paths(stdout, paths, PATHS_SHOWN, json_array_size(paths));
	}
}

static int
run_sync(const struct args *args)
{
	return fixable_run(args, "conflict",
	    "the conflict is left in the worktree", show_synced);
}

const struct cmd cmd_sync = {
	.name = "sync",
	.operands = "ID",
	.summary = "Merge the base branch into a worktree",
	.details = "A conflict stays in the worktree.",
	.options = WITH(FIX) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_sync,
};
