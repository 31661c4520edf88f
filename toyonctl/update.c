/* The notice that there is a newer version. */

#include <unistd.h>

#include "lib/log.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"
#include "toyonctl/update.h"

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
