/* ls: listing the worktrees. */

#include <stdio.h>
#include <stdlib.h>

#include "lib/path.h"
#include "toyonctl/api.h"
#include "toyonctl/changes.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
show_list(json_t *worktrees)
{
	struct table table = { .columns = 8, .headed = true };
	json_t *w;
	size_t i;

	if (json_array_size(worktrees) == 0) {
		fputs("No worktrees yet; toyonctl new makes one.\n", stderr);
		return;
	}

	print_add_row(&table,
	    ARGV("ID", "STATE", "AGENT", "MODE", "PROJECT", "CHANGES", "CHECK",
		"TITLE"));
	json_array_foreach(worktrees, i, w) {
		char *changes = changes_summary(w);

		print_add_row(&table,
		    ARGV(print_field(w, "id"), print_field(w, "state"),
			print_field(w, "agent"), print_field(w, "mode"),
			path_name(print_field(w, "project")), changes,
			changes_check_state(w), print_field(w, "title")));
		free(changes);
	}
	print_table(&table);
}

static int
run_ls(const struct args *args)
{
	struct request request = { "GET", "worktrees" };

	api_set_flag(&request, "all", args->opt[OPT_ALL] != NULL);
	api_set_flag(&request, "brief", !args->json);
	api_report(args, request, show_list);
	return 0;
}

const struct cmd cmd_ls = {
	.name = "ls",
	.summary = "List the worktrees",
	.options = WITH(ALL) | WITH(JSON),
	.run = run_ls,
};
