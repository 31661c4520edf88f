/* Saying that there is a newer version: update, and the notice. */

#include <unistd.h>

#include "lib/log.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"
#include "toyonctl/update.h"

static void
show_update(json_t *update)
{
	if (*print_field(update, "advice") != '\0')
		print_indented(STYLE_PLAIN, print_field(update, "advice"), 0);
	else
		print_line("Toyon %s is the latest version.",
		    print_field(update, "current"));
}

static int
run_update(const struct args *args)
{
	api_report(args, (struct request){ "POST", "update" }, show_update);
	return 0;
}

const struct cmd cmd_update = {
	.name = "update",
	.summary = "Check for a newer version, and say how to upgrade",
	.details = "Toyon never replaces its own programs.",
	.options = WITH(JSON),
	.run = run_update,
};

/* With either stream redirected, a program is reading. */
void
update_notice(const struct args *args)
{
	const struct cmd *cmd = args->cmd;
	json_t *update;

	if ((cmd != &cmd_open && cmd != &cmd_start && cmd != &cmd_status &&
		cmd != &cmd_ls) ||
	    args->json || !isatty(STDOUT_FILENO) || !isatty(STDERR_FILENO))
		return;

	print_flush();
	update = api_json((struct request){ "GET", "update" });
	if (*print_field(update, "advice") != '\0')
		log_info("%s", print_field(update, "advice"));
	json_decref(update);
}
