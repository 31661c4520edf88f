/* update: checking for a newer version. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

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
