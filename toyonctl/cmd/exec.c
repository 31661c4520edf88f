/* exec: running a command in a worktree's sandbox. */

#include <poll.h>
#include <signal.h>
#include <stdint.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/exec.h"

static int
run_exec(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "exec");

	api_set_flag(&request, "asAgent", args->opt[OPT_AS_AGENT] != NULL);
	api_set_flag(&request, "now", args->opt[OPT_NOW] != NULL);
	return exec_through(api_door(request), strv_list(&args->operands) + 1);
}

const struct cmd cmd_exec = {
	.name = "exec",
	.operands = "ID -- COMMAND...",
	.summary = "Run a command in a worktree's sandbox",
	.details = "Streams, signals and the exit status pass through.",
	.options = WITH(AS_AGENT) | WITH(NOW),
	.min = 2,
	.max = SIZE_MAX,
	.takes_rest = true,
	.run = run_exec,
};
