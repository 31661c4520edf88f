/* help: listing the commands, or explaining one. */

#include "toyonctl/help.h"
#include "toyonctl/cmd.h"

static int
run_help(const struct args *args)
{
	const char *name = args_operand(args, 0);

	if (name == NULL)
		help_all();
	else if (cmd_find(name) != NULL)
		help_command(cmd_find(name));
	else
		args_refuse_command(name);
	return 0;
}

const struct cmd cmd_help = {
	.name = "help",
	.operands = "[COMMAND]",
	.summary = "List the commands, or explain one",
	.max = 1,
	.run = run_help,
};
