/* projects: the open projects. */

#include <stdio.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
show_projects(json_t *projects)
{
	struct table table = { .columns = 3, .headed = true };
	json_t *p;
	size_t i;

	if (json_array_size(projects) == 0) {
		fputs("No project is open.  toyonctl open PATH opens one.\n",
		    stderr);
		return;
	}
	print_add_row(&table, ARGV("NAME", "BASE", "PATH"));
	json_array_foreach(projects, i, p)
		print_add_row(&table,
		    ARGV(print_field(p, "name"), print_field(p, "base"),
			print_field(p, "path")));
	print_table(&table);
}

static int
run_projects(const struct args *args)
{
	api_report(args, (struct request){ "GET", "projects" }, show_projects);
	return 0;
}

const struct cmd cmd_projects = {
	.name = "projects",
	.summary = "List the open projects",
	.options = WITH(JSON),
	.run = run_projects,
};
