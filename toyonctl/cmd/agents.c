/* agents: listing the agents that Toyon can run, or installing one. */

#include <string.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
show_agents(json_t *agents)
{
	struct table table = { .columns = 3, .headed = true };
	json_t *agent;
	size_t i;

	print_add_row(&table, ARGV("ID", "INSTALLED", "NAME"));
	json_array_foreach(agents, i, agent) {
		bool have = json_get_flag(agent, "installed");

		print_add_row(&table,
		    ARGV(print_field(agent, "id"), have ? "yes" : "no",
			print_field(agent, "name")));
	}
	print_table(&table);
}

static void
show_installed(json_t *agent)
{
	print_line("%s is installed.", print_field(agent, "name"));
}

static int
run_agents(const struct args *args)
{
	const char *verb = args_operand(args, 0), *id = args_operand(args, 1);

	if (verb == NULL)
		api_report(args, (struct request){ "GET", "agents" },
		    show_agents);
	else if (strcmp(verb, "install") != 0)
		args_refuse(args, "unexpected \"%s\"", verb);
	else if (id == NULL)
		args_refuse(args, "install needs an id from toyonctl agents");
	else
		api_report(args,
		    (struct request){ "POST", "agents", id, "install" },
		    show_installed);
	return 0;
}

const struct cmd cmd_agents = {
	.name = "agents",
	.operands = "[install A]",
	.summary = "List the agents, or install one",
	.options = WITH(JSON),
	.max = 2,
	.run = run_agents,
};
