/* status: whether the daemon runs. */

#include "lib/ipc/control.h"
#include "lib/log.h"
#include "toyonctl/cmd.h"

static int
run_status(const struct args *args)
{
	if (control_daemon() == 0)
		fatalx("Toyon is not running; toyonctl start starts it");
	return cmd_start.run(args);
}

const struct cmd cmd_status = {
	.name = "status",
	.summary = "Say whether the daemon is running, and where",
	.details = "Exits 1 if it is not.",
	.options = WITH(JSON),
	.run = run_status,
};
