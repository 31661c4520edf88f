/* search: searching the chats. */

#include <stdio.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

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
