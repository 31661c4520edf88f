/* start: starting the daemon, and saying where it is. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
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
