/* diff: a worktree's changes, as a patch. */

#include <stdio.h>

#include "lib/text.h"
#include "toyonctl/api.h"
#include "toyonctl/changes.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

/* Tracks whether the line is in a hunk, where "--- a" is a line removed. */
static enum style
style_of(const char *line, bool *in_hunk)
{
	if (text_starts(line, "diff "))
		*in_hunk = false;
	if (text_starts(line, "@@")) {
		*in_hunk = true;
		return STYLE_CYAN;
	}
	if (!*in_hunk)
		return STYLE_BOLD;
	if (*line == '+')
		return STYLE_GREEN;
	return *line == '-' ? STYLE_RED : STYLE_PLAIN;
}

/* Anywhere but on a terminal, the patch has to apply. */
static void
take_line(void *in_hunk, const char *line, size_t len)
{
	if (print_to_terminal()) {
		print_text(style_of(line, in_hunk), line,
		    len - (line[len - 1] == '\n'));
		putchar('\n');
	} else
		fwrite(line, 1, len, stdout);
}

static int
run_diff(const struct args *args)
{
	struct request request = api_worktree(args, "GET", "diff");
	bool in_hunk = false;

	changes_choose(args, &request);
	api_set_flag(&request, "summary", args->json);
	if (args->json)
		api_report(args, request, NULL);
	else if (api_lines(request, take_line, &in_hunk) == 0 &&
	    print_to_terminal())
		puts("No changes.");
	return 0;
}

const struct cmd cmd_diff = {
	.name = "diff",
	.operands = "ID",
	.summary = "Show a worktree's changes, committed or not",
	.options = WITH(TURN) | WITH(OF) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_diff,
};
