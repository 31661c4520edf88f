/* token: signing every browser out. */

#include <stdio.h>
#include <string.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"

static void
show_replaced(json_t *reply)
{
	puts("The token is new, and every browser is signed out.  toyonctl "
	     "signs "
	     "this\nmachine's in again, and toyonctl pair another device's.");
}

static int
run_token(const struct args *args)
{
	if (strcmp(args_operand(args, 0), "replace") != 0)
		args_refuse(args, "unexpected \"%s\"", args_operand(args, 0));
	api_report(args, (struct request){ "POST", "token" }, show_replaced);
	return 0;
}

const struct cmd cmd_token = {
	.name = "token",
	.operands = "replace",
	.summary = "Make a new token, which signs every browser out",
	.details = "Preview cookies and unused links end too.  Agents go on "
		   "with their work.",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_token,
};
