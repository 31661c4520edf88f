/* wait: waiting until an agent has finished, or asks. */

#include <stdio.h>
#include <string.h>

#include "lib/log.h"
#include "toyonctl/api.h"
#include "toyonctl/changes.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static int
run_wait(const struct args *args)
{
	json_t *worktree = api_json(api_worktree(args, "GET", "wait"));
	const char *id = print_field(worktree, "id");
	bool failed = strcmp(print_field(worktree, "state"), "failed") == 0;

	if (args->json)
		print_json(json_incref(worktree));
	if (failed)
		log_warnx("%s failed: %s\nFor the whole story: toyonctl chat "
			  "%s",
		    id, print_field(worktree, "error"), id);
	else if (print_to_terminal() &&
	    strcmp(print_field(worktree, "state"), "waiting") == 0)
		fprintf(stderr, "It waits for your answer: toyonctl cards %s\n",
		    id);
	else if (!args->json &&
	    strcmp(changes_check_state(worktree), "failed") == 0)
		log_warnx("the check failed; toyonctl check --fix %s hands it "
			  "to the agent",
		    id);
	json_decref(worktree);
	return failed;
}

const struct cmd cmd_wait = {
	.name = "wait",
	.operands = "ID",
	.summary = "Wait until a worktree's agent has finished, or asks",
	.details = "Exits 1 if it failed.",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_wait,
};
