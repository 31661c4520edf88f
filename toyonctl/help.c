/* The commands that need no daemon: help and version. */

#include <stdio.h>
#include <stdlib.h>

#include "toyonctl/help.h"
#include "toyonctl/print.h"

#define HELP_COLUMN 24

static void
help_option(const struct opt_entry *o)
{
	int width = o->letter != 0 ? printf("  -%c, ", o->letter) :
				     printf("      ");

	width += printf("--%s %s", o->name, o->value != NULL ? o->value : "");
	printf("%*s%s\n", HELP_COLUMN - width, "", o->help);
}

void
help_command(const struct cmd *cmd)
{
	char *synopsis = args_synopsis(cmd);

	printf("usage: %s\n\n%s.\n", synopsis, cmd->summary);
	if (cmd->details != NULL)
		printf("%s\n", cmd->details);
	if (cmd->options != 0)
		putchar('\n');
	for (enum opt opt = 0; opt < OPT_COUNT; opt++)
		if (cmd->options & 1ULL << opt)
			help_option(&args_options[opt]);
	free(synopsis);
}

static void
help_all(void)
{
	puts("usage: toyonctl [PATH]\n"
	     "       toyonctl COMMAND [ARGUMENTS]");
	for (const struct cmd_group *g = cmd_groups; g->title != NULL; g++) {
		printf("\n%s\n", g->title);
		for (const struct cmd *const *c = g->cmds; *c != NULL; c++)
			printf("  %-13s%s\n", (*c)->name, (*c)->summary);
	}
	puts("\nID is a worktree's id, or the start of it.  Commands that "
	     "report take --json.\n"
	     "For more, see toyonctl help COMMAND and man toyonctl.");
}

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

static int
run_version(const struct args *args)
{
	if (args->json)
		print_json(json_pack("{ss}", "version", TOYON_VERSION));
	else
		puts("toyon " TOYON_VERSION);
	return 0;
}

const struct cmd cmd_version = {
	.name = "version",
	.summary = "Print the version",
	.options = WITH(JSON),
	.run = run_version,
};
