/* service: starting the daemon at login, or no longer. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "toyonctl/api.h"
#include "toyonctl/autostart.h"
#include "toyonctl/cmd.h"
#include "toyonctl/manager.h"
#include "toyonctl/print.h"

static const char *const keys[] = { "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN",
	"OPENAI_API_KEY", "OPENCODE_API_KEY", "OPENROUTER_API_KEY" };

static void
show_installed(const char *file, json_t *status)
{
	print_line("Toyon is running at %s, and starts when you log in (%s).",
	    print_field(status, "url"), file);
	puts(manager_advice);
	for (size_t i = 0; i < nitems(keys); i++)
		if (getenv(keys[i]) != NULL)
			print_line("A service does not get %s.  Store it with "
				   "toyonctl login AGENT --key.",
			    keys[i]);
}

static void
install(const struct args *args)
{
	char *file = autostart_install();
	json_t *status = api_json((struct request){ "GET", "status" });

	if (args->json)
		print_json(json_pack("{so}", "file", json_text(file)));
	else
		show_installed(file, status);
	json_decref(status);
	free(file);
}

static void
show_removed(const struct args *args, bool removed)
{
	if (args->json)
		print_json(json_pack("{sb}", "removed", removed));
	else if (removed)
		puts("The service is removed, and Toyon has stopped.  Any "
		     "command starts it.");
	else
		puts("There was no service.");
}

static int
run_service(const struct args *args)
{
	const char *verb = args_operand(args, 0);

	if (strcmp(verb, "install") != 0 && strcmp(verb, "remove") != 0)
		args_refuse(args, "unexpected \"%s\"", verb);
	if (manager_find() == MANAGER_SYSTEM)
		fatalx("Toyon is a system service here; to end that, run sudo "
		       "systemctl disable --now toyond@$USER");

	if (strcmp(verb, "install") == 0)
		install(args);
	else
		show_removed(args, autostart_remove());
	return 0;
}

const struct cmd cmd_service = {
	.name = "service",
	.operands = "install|remove",
	.summary = "Have the daemon start when you log in, or no longer",
	.details = "Both stop a daemon that is running.  install notes your "
		   "PATH, so run it again\nwhen that changes.",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_service,
};
