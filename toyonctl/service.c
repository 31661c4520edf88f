/* The daemon: start, stop, restart and status. */

#include <stdio.h>

#include "lib/ipc/control.h"
#include "lib/log.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/daemon.h"
#include "toyonctl/manager.h"
#include "toyonctl/print.h"

static void
show_status(json_t *status)
{
	print_line("Toyon %s is running as process %lld, at %s",
	    print_field(status, "version"),
	    (long long)json_get_integer(status, "pid"),
	    print_field(status, "url"));
}

static int
run_start(const struct args *args)
{
	api_report(args, (struct request){ "GET", "status" }, show_status);
	return 0;
}

const struct cmd cmd_start = {
	.name = "start",
	.summary = "Start the daemon, as any command that needs it does",
	.options = WITH(JSON),
	.run = run_start,
};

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

static int
run_restart(const struct args *args)
{
	daemon_stop_briefly();
	if (manager_find() != MANAGER_NONE)
		fputs("Toyon is a service, so it does not get this shell's "
		      "variables.\n",
		    stderr);
	return run_start(args);
}

const struct cmd cmd_restart = {
	.name = "restart",
	.summary = "Stop the daemon, and start it with this environment",
	.options = WITH(JSON),
	.run = run_restart,
};

static int
run_status(const struct args *args)
{
	if (control_daemon() == 0)
		fatalx("Toyon is not running; toyonctl start starts it");
	return run_start(args);
}

const struct cmd cmd_status = {
	.name = "status",
	.summary = "Say whether the daemon is running, and where",
	.details = "Exits 1 if it is not.",
	.options = WITH(JSON),
	.run = run_status,
};
