/* Help, made from the table of commands. */

#include <stdio.h>
#include <stdlib.h>

#include "toyonctl/help.h"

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

void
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
