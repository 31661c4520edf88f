/* comments: listing the comments, or sending them to the agent. */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
show_comments(json_t *comments)
{
	json_t *c;
	size_t i;

	json_array_foreach(comments, i, c)
		print_line("%lld  %s:%lld  %s", json_get_integer(c, "id"),
		    print_field(c, "path"), json_get_integer(c, "line"),
		    print_field(c, "text"));
	if (i == 0)
		fputs("No comments are waiting.\n", stderr);
}

static int
run_comments(const struct args *args)
{
	const char *verb = args_operand(args, 1), *word = args_operand(args, 2);
	struct request request = api_worktree(args, "POST", "comments/send");
	char *action;

	if (verb == NULL)
		api_report(args, api_worktree(args, "GET", "comments"),
		    show_comments);
	else if (strcmp(verb, "send") == 0) {
		api_set(&request, "text", word);
		api_report(args, request, NULL);
	} else if (strcmp(verb, "drop") == 0 && word != NULL &&
	    strtonum(word, 1, INT_MAX, NULL) != 0) {
		action = xasprintf("comments/%s", word);
		api_report(args, api_worktree(args, "DELETE", action), NULL);
		free(action);
	} else
		args_refuse(args, "say send, or drop and a comment's number");
	return 0;
}

const struct cmd cmd_comments = {
	.name = "comments",
	.operands = "ID [send [TEXT] | drop N]",
	.summary =
	    "List the comments, or send them to the agent as one message",
	.options = WITH(JSON),
	.min = 1,
	.max = 3,
	.run = run_comments,
};
