/* log: a worktree's commits. */

#include <stdio.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

#define COMMITS_MAX 5000

static void
show_commits(json_t *commits)
{
	json_t *commit;
	size_t i;

	json_array_foreach(commits, i, commit)
		print_line("%.12s %s", print_field(commit, "commit"),
		    print_field(commit, "subject"));
	if (i == 0)
		fputs("No commits that the base lacks.\n", stderr);
}

static int
run_log(const struct args *args)
{
	struct request request = api_worktree(args, "GET", "commits");

	api_set_number(&request, "limit", COMMITS_MAX);
	api_report(args, request, show_commits);
	return 0;
}

const struct cmd cmd_log = {
	.name = "log",
	.operands = "ID",
	.summary = "List a worktree's commits",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_log,
};
