/* comment: adding a comment on a line. */

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static int
run_comment(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "comments");
	const char *place = args_operand(args, 1), *colon = strrchr(place, ':');
	long line = colon != NULL ?
	    (long)strtonum(colon + 1, 1, INT_MAX, NULL) :
	    0;
	char *path;

	if (line == 0 || colon == place)
		args_refuse(args, "name the place as in src/app.js:12");

	api_set(&request, "path",
	    path = xstrndup(place, (size_t)(colon - place)));
	api_set_number(&request, "line", line);
	api_set(&request, "text", args_operand(args, 2));
	api_report(args, request, NULL);
	if (!args->json && print_to_terminal())
		print_line("To send all comments: toyonctl comments %s send",
		    args_operand(args, 0));
	free(path);
	return 0;
}

const struct cmd cmd_comment = {
	.name = "comment",
	.operands = "ID PATH:LINE TEXT",
	.summary = "Add a comment on a line, to send with the others",
	.options = WITH(JSON),
	.min = 3,
	.max = 3,
	.run = run_comment,
};
