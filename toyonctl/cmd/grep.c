/* grep: searching a worktree's files. */

#include <stdio.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
show_matches(json_t *found)
{
	json_t *match;
	size_t i;

	json_array_foreach(json_object_get(found, "matches"), i, match)
		print_line("%s:%lld:%s", print_field(match, "path"),
		    json_get_integer(match, "line"),
		    print_field(match, "text"));
	print_flush();
	if (i == 0)
		fputs("No file has that.\n", stderr);
	if (json_get_flag(found, "more"))
		fputs("There are more; search for something longer.\n", stderr);
}

static int
run_grep(const struct args *args)
{
	struct request request = api_worktree(args, "GET", "grep");

	api_set(&request, "query", args_operand(args, 1));
	api_report(args, request, show_matches);
	return 0;
}

const struct cmd cmd_grep = {
	.name = "grep",
	.operands = "ID TEXT",
	.summary = "Search a worktree's files",
	.options = WITH(JSON),
	.min = 2,
	.max = 2,
	.run = run_grep,
};
