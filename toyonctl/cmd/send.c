/* send: a message to a worktree's agent. */

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "toyonctl/api.h"
#include "toyonctl/attach.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
invite(const struct args *args)
{
	json_t *worktree = api_json(api_worktree(args, "GET", NULL));

	fprintf(stderr,
	    "Type the message, then Control-D on a line of its own.  "
	    "The mode is %s.\n",
	    print_field(worktree, "mode"));
	json_decref(worktree);
}

static void
read_message(const struct args *args, struct buf *text)
{
	if (isatty(STDIN_FILENO))
		invite(args);
	if (file_read_fd(STDIN_FILENO, text, MSG_MAX) == -1)
		fatal("cannot read the message");
	if (strlen(buf_str(text)) != text->len)
		fatalx("the message is not text; put such a file in the "
		       "worktree instead");
	buf_trim(text);
}

static int
run_send(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "messages");
	const char *text = args_operand(args, 1);
	struct buf typed = { 0 };

	if (text == NULL)
		read_message(args, &typed);
	api_set(&request, "text", text != NULL ? text : buf_str(&typed));
	api_set_flag(&request, "steer", args->opt[OPT_STEER] != NULL);
	attach_files(args, &request);
	api_report(args, request, NULL);
	buf_free(&typed);
	return 0;
}

const struct cmd cmd_send = {
	.name = "send",
	.operands = "ID [TEXT]",
	.summary = "Send a message to a worktree's agent",
	.details = "Without TEXT, the message is standard input.  Returns once "
		   "it is stored.",
	.options = WITH(ATTACH) | WITH(STEER) | WITH(JSON),
	.min = 1,
	.max = 2,
	.run = run_send,
};
