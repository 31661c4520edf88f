/* restart: stopping the daemon, and starting it again. */

#include <stdio.h>

#include "toyonctl/cmd.h"
#include "toyonctl/daemon.h"
#include "toyonctl/manager.h"

static int
run_restart(const struct args *args)
{
	daemon_stop_briefly();
	if (manager_find() != MANAGER_NONE)
		fputs("Toyon is a service, so it does not get this shell's "
		      "variables.\n",
		    stderr);
	return cmd_start.run(args);
}

const struct cmd cmd_restart = {
	.name = "restart",
	.summary = "Stop the daemon, and start it with this environment",
	.options = WITH(JSON),
	.run = run_restart,
};
