/* settings: a project's settings, as they are written. */

#include <stdio.h>
#include <string.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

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
