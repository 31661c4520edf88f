/* logout: signing an agent out. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
show_signed_out(json_t *agent)
{
	print_line("Toyon has forgotten %s's login.",
	    print_field(agent, "name"));
}

static int
run_logout(const struct args *args)
{
	struct request request = { "DELETE", "agents", args_operand(args, 0),
		"login" };

	api_report(args, request, show_signed_out);
	return 0;
}

const struct cmd cmd_logout = {
	.name = "logout",
	.operands = "A",
	.summary = "Forget an agent's login and its stored key",
	.min = 1,
	.max = 1,
	.run = run_logout,
};
