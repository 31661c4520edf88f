/* Choosing what to keep: compare, archive, restore and search. */

#include <stdio.h>
#include <stdlib.h>

#include "toyonctl/api.h"
#include "toyonctl/changes.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
show_variants(json_t *variants)
{
	struct table table = { .columns = 5, .headed = true };
	json_t *w;
	size_t i;

	print_add_row(&table, ARGV("ID", "STATE", "AGENT", "CHECK", "CHANGES"));
	json_array_foreach(variants, i, w) {
		char *changes = changes_summary(w);

		print_add_row(&table,
		    ARGV(print_field(w, "id"), print_field(w, "state"),
			print_field(w, "agent"),
			print_field(json_object_get(w, "check"), "state"),
			changes));
		free(changes);
	}
	print_table(&table);
}

static int
run_compare(const struct args *args)
{
	api_report(args, api_worktree(args, "GET", "variants"), show_variants);
	return 0;
}

const struct cmd cmd_compare = {
	.name = "compare",
	.operands = "ID",
	.summary = "Compare a worktree with its variants",
	.details = "To keep one: toyonctl land --archive-rest ID",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_compare,
};

static int
run_archive(const struct args *args)
{
	api_report(args, api_worktree(args, "POST", "archive"), NULL);
	return 0;
}

const struct cmd cmd_archive = {
	.name = "archive",
	.operands = "ID",
	.summary = "Free a worktree's disk, and keep its work and its chat",
	.details = "Uncommitted work is kept too.  ls --all lists what is "
		   "archived.",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_archive,
};

static int
run_restore(const struct args *args)
{
	api_report(args, api_worktree(args, "POST", "restore"), NULL);
	return 0;
}

const struct cmd cmd_restore = {
	.name = "restore",
	.operands = "ID",
	.summary =
	    "Bring back an archived worktree, or what was deleted of one",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_restore,
};

static void
show_found(json_t *found)
{
	json_t *w, *match;
	size_t i, j;

	json_array_foreach(found, i, w) {
		print_line("%s  %s  %s", print_field(w, "id"),
		    print_field(w, "state"), print_field(w, "title"));
		json_array_foreach(json_object_get(w, "matches"), j, match)
			print_line("    %s: %s", print_field(match, "type"),
			    print_field(match, "text"));
	}
	if (i == 0)
		fputs("No chat has that.\n", stderr);
}

static int
run_search(const struct args *args)
{
	struct request request = { "GET", "search" };

	api_set(&request, "query", args_operand(args, 0));
	api_report(args, request, show_found);
	return 0;
}

const struct cmd cmd_search = {
	.name = "search",
	.operands = "TEXT",
	.summary = "Search the chats, open and archived",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_search,
};
