/* cat: printing one of a worktree's files. */

#include <stdio.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
take_line(void *arg, const char *line, size_t len)
{
	if (print_to_terminal())
		print_text(STYLE_PLAIN, line, len);
	else
		fwrite(line, 1, len, stdout);
}

static int
run_cat(const struct args *args)
{
	struct request request = api_worktree(args, "GET", "file");

	api_set(&request, "path", args_operand(args, 1));
	api_set_flag(&request, "raw", !args->json);
	if (args->json)
		api_report(args, request, NULL);
	else
		api_lines(request, take_line, NULL);
	return 0;
}

const struct cmd cmd_cat = {
	.name = "cat",
	.operands = "ID PATH",
	.summary = "Print one of a worktree's files",
	.details = "With --json, also the version that save asks for.",
	.options = WITH(JSON),
	.min = 2,
	.max = 2,
	.run = run_cat,
};
