/* commands: an agent's slash commands. */

#include <stdio.h>
#include <stdlib.h>

#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/offers.h"
#include "toyonctl/print.h"

static void
show_commands(json_t *offers)
{
	struct table table = { .columns = 2 };
	json_t *command;
	size_t i;

	if (json_object_size(offers) == 0)
		fputs(OFFERS_NOT_YET, stderr);
	json_array_foreach(json_object_get(offers, "commands"), i, command) {
		char *name = xasprintf("/%s", print_field(command, "name"));

		print_add_row(&table,
		    ARGV(name, print_field(command, "description")));
		free(name);
	}
	print_table(&table);
}

static int
run_commands(const struct args *args)
{
	api_report(args, api_worktree(args, "GET", "offers"), show_commands);
	return 0;
}

const struct cmd cmd_commands = {
	.name = "commands",
	.operands = "ID",
	.summary = "List the agent's slash commands",
	.details = "To give one, send it as a message.",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_commands,
};
