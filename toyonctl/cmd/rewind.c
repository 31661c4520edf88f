/* rewind: putting the files back as they were before a turn. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static int
run_rewind(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "rewind");
	json_t *done;

	api_set(&request, "to", args_operand(args, 1));
	done = api_json(request);
	if (args->json) {
		print_json(done);
		return 0;
	}

	if (*print_field(done, "head") != '\0')
		print_line("The branch moved to %.12s too, as the base had "
			   "moved in between.",
		    print_field(done, "head"));
	print_line("The files are back. To undo this: toyonctl rewind %s undo",
	    args_operand(args, 0));
	json_decref(done);
	return 0;
}

const struct cmd cmd_rewind = {
	.name = "rewind",
	.operands = "ID TURN",
	.summary = "Put the files back as they were before a turn",
	.details = "Turns count from 1.  With undo for TURN, takes back the "
		   "last rewind.",
	.options = WITH(JSON),
	.min = 2,
	.max = 2,
	.run = run_rewind,
};
