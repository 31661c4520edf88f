/* mode: what an agent may do without asking. */

#include "lib/terms/mode.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
show_mode(json_t *worktree)
{
	print_line("%s", print_field(worktree, "mode"));
}

static int
run_mode(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "mode");
	const char *mode = args_operand(args, 1);

	if (mode == NULL) {
		api_report(args, api_worktree(args, "GET", NULL), show_mode);
		return 0;
	}
	if (mode_find(mode) == MODE_COUNT)
		args_refuse(args, "there is no mode \"%s\"", mode);
	api_set(&request, "mode", mode);
	api_report(args, request, NULL);
	return 0;
}

const struct cmd cmd_mode = {
	.name = "mode",
	.operands = "ID [auto|ask|plan]",
	.summary = "Show or set what the agent may do without asking",
	.details = "auto: all that the walls allow.  ask: only what you allow, "
		   "step by step.\nplan: it only reads, until you approve its "
		   "plan.",
	.options = WITH(JSON),
	.min = 1,
	.max = 2,
	.run = run_mode,
};
