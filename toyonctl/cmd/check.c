/* check: running the project's check. */

#include <stdio.h>

#include "toyonctl/cmd.h"
#include "toyonctl/fixable.h"
#include "toyonctl/print.h"

static void
show_checked(const json_t *done)
{
	json_int_t code = json_get_integer(done, "code");

	if (code == 0)
		puts("The check passed.");
	else
		print_line("The check ended with exit code %d.", (int)code);
}

static int
run_check(const struct args *args)
{
	return fixable_run(args, "failed", "the check failed", show_checked);
}

const struct cmd cmd_check = {
	.name = "check",
	.operands = "ID",
	.summary = "Run the project's check in a worktree",
	.options = WITH(FIX) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_check,
};
