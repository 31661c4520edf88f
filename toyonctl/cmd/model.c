/* model: an agent's model and effort. */

#include <stdio.h>
#include <string.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/offers.h"
#include "toyonctl/print.h"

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
		fputs(OFFERS_NOT_YET, stderr);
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
	else if (args->opt[OPT_START] != NULL)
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
	.options = WITH(START) | WITH(EFFORT) | WITH(JSON),
	.min = 1,
	.max = 2,
	.run = run_model,
};
