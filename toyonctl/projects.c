/* The open projects: projects, settings and close. */

#include <stdio.h>
#include <string.h>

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

static void
show_settings(json_t *written)
{
	const char *text = print_field(written, "text");
	const char *file = print_field(written, "file");

	print_text(STYLE_PLAIN, text, strlen(text));
	print_flush();
	if (json_get_flag(written, "guessed"))
		fprintf(stderr,
		    "That is a guess.  To change it, put it in %s, edit that, "
		    "and run toyonctl open.\n",
		    file);
	else
		fprintf(stderr,
		    "That is %s.  After an edit, run toyonctl open.\n", file);
	if (*print_field(written, "local") != '\0')
		fprintf(stderr, "Your %s lies over it.\n",
		    print_field(written, "local"));
}

static int
run_settings(const struct args *args)
{
	struct request request = { "GET", "settings" };

	api_set_path(&request, "path", args_operand(args, 0));
	api_report(args, request, show_settings);
	return 0;
}

const struct cmd cmd_settings = {
	.name = "settings",
	.operands = "[PATH]",
	.summary =
	    "Print a project's toyon.json, or the guess to start one from",
	.details = "See man toyon.json.",
	.options = WITH(JSON),
	.max = 1,
	.run = run_settings,
};

static void
show_closed(json_t *project)
{
	print_line("Closed %s.", print_field(project, "path"));
	if (json_array_size(json_object_get(project, "archived")) > 0)
		puts("Its worktrees are archived; toyonctl ls --all lists "
		     "them.");
}

static int
run_close(const struct args *args)
{
	struct request request = { "DELETE", "projects" };

	api_set_path(&request, "path", args_operand(args, 0));
	api_report(args, request, show_closed);
	return 0;
}

const struct cmd cmd_close = {
	.name = "close",
	.operands = "[PATH]",
	.summary = "Archive a project's worktrees, and take it off the list",
	.details = "Nothing is lost: open brings it back, and restore each "
		   "worktree.",
	.options = WITH(JSON),
	.max = 1,
	.run = run_close,
};
