/* stop: stopping the daemon. */

#include <stdio.h>

#include "toyonctl/cmd.h"
#include "toyonctl/daemon.h"
#include "toyonctl/print.h"

static int
run_stop(const struct args *args)
{
	bool stopped = daemon_stop();

	if (args->json)
		print_json(json_pack("{sb}", "stopped", stopped));
	else
		puts(stopped ? "Toyon has stopped." : "Toyon was not running.");
	return 0;
}

const struct cmd cmd_stop = {
	.name = "stop",
	.summary = "Stop the daemon and all that it runs",
	.details = "Worktrees and chats stay.",
	.options = WITH(JSON),
	.run = run_stop,
};
