/* files: listing a worktree's files. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

#define PAGE 1000000

static int
run_files(const struct args *args)
{
	json_t *paths = json_array(), *page, *path;
	size_t i, asked = 0;

	for (; json_array_size(paths) == asked; asked += PAGE) {
		struct request request = api_worktree(args, "GET", "files");

		api_set(&request, "query", args_operand(args, 1));
		api_set_number(&request, "offset", (long)asked);
		api_set_number(&request, "limit", PAGE);
		page = api_json(request);
		json_array_extend(paths, json_object_get(page, "paths"));
		json_decref(page);
	}

	if (args->json)
		print_json(json_incref(paths));
	else
		json_array_foreach(paths, i, path)
			print_line("%s", json_string_value(path));
	json_decref(paths);
	return 0;
}

const struct cmd cmd_files = {
	.name = "files",
	.operands = "ID [TEXT]",
	.summary = "List a worktree's files, or those with TEXT in their path",
	.options = WITH(JSON),
	.min = 1,
	.max = 2,
	.run = run_files,
};
