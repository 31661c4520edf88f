/* How a worktree's agent works: mode, model and commands. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/terms/mode.h"
#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

#define NOT_YET                                                             \
	"The agent has not yet said what it offers.  A message starts it, " \
	"and so does toyonctl model --ask.\n"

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

static void
add_choices(struct table *table, const json_t *offers, const char *what)
{
	const json_t *option = json_object_get(offers, what);
	json_t *choice;
	size_t i;

	json_array_foreach(json_object_get(option, "choices"), i, choice) {
		const char *value = print_field(choice, "value");

		print_add_row(table,
		    ARGV(i == 0 ? what : "",
			strcmp(value, print_field(option, "current")) == 0 ?
			    "*" :
			    "",
			value, print_field(choice, "name")));
	}
}

static void
show_models(json_t *offers)
{
	struct table table = { .columns = 4 };

	if (json_object_size(offers) == 0)
		fputs(NOT_YET, stderr);
	add_choices(&table, offers, "model");
	add_choices(&table, offers, "effort");
	print_table(&table);
}

static void
show_asked(json_t *offers)
{
	if (json_object_size(offers) > 0)
		show_models(offers);
	else
		fputs("The agent is starting; list its models again in a "
		      "moment.\n",
		    stderr);
}

static int
run_model(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "model");

	api_set(&request, "model", args_operand(args, 1));
	api_set(&request, "effort", args->opt[OPT_EFFORT]);
	if (request.body != NULL)
		api_report(args, request, NULL);
	else if (args->opt[OPT_ASK] != NULL)
		api_report(args, api_worktree(args, "POST", "offers"),
		    show_asked);
	else
		api_report(args, api_worktree(args, "GET", "offers"),
		    show_models);
	return 0;
}

const struct cmd cmd_model = {
	.name = "model",
	.operands = "ID [MODEL]",
	.summary = "List the agent's models and efforts, or pick them",
	.details = "A choice counts from the next turn.  \"default\" leaves it "
		   "to the agent.",
	.options = WITH(ASK) | WITH(EFFORT) | WITH(JSON),
	.min = 1,
	.max = 2,
	.run = run_model,
};

static void
show_commands(json_t *offers)
{
	struct table table = { .columns = 2 };
	json_t *command;
	size_t i;

	if (json_object_size(offers) == 0)
		fputs(NOT_YET, stderr);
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
