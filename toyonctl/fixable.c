/* Running a command whose trouble can be handed to the agent. */

#include <stdio.h>
#include <string.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/fixable.h"
#include "toyonctl/print.h"

int
fixable_run(const struct args *args, const char *trouble, const char *complaint,
    void (*show)(const json_t *))
{
	const char *name = args->cmd->name, *id = args_operand(args, 0);
	struct request request = api_worktree(args, "POST", name);
	json_t *done;
	bool stands;

	api_set_flag(&request, "fix", args->opt[OPT_FIX] != NULL);
	done = api_json(request);
	stands = strcmp(print_field(done, "state"), trouble) == 0 &&
	    !json_get_flag(done, "sent");

	if (args->json)
		print_json(json_incref(done));
	else {
		show(done);
		if (json_get_flag(done, "sent"))
			print_line("The agent is on it: toyonctl chat -f %s",
			    id);
	}
	json_decref(done);
	print_flush();
	if (stands)
		fprintf(stderr,
		    "toyonctl: %s; toyonctl %s --fix %s hands it to the "
		    "agent\n",
		    complaint, name, id);
	return stands;
}
