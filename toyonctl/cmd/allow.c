/* allow: letting sandboxes reach something more. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/rules.h"

static void
show_added(json_t *rule)
{
	rules_show("Rule added", rule);
}

static int
run_allow(const struct args *args)
{
	api_report(args, rules_request(args, "POST"), show_added);
	return 0;
}

const struct cmd cmd_allow = {
	.name = "allow",
	.operands = "KIND VALUE",
	.summary = "Let a project's sandboxes reach something more",
	.details = RULES_HELP,
	.options = WITH(PROJECT) | WITH(WORKTREE) | WITH(JSON),
	.min = 2,
	.max = 2,
	.run = run_allow,
};
