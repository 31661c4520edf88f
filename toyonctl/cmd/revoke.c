/* revoke: taking back what allow gave. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/rules.h"

static void
show_removed(json_t *rule)
{
	rules_show("Rule removed", rule);
}

static int
run_revoke(const struct args *args)
{
	api_report(args, rules_request(args, "DELETE"), show_removed);
	return 0;
}

const struct cmd cmd_revoke = {
	.name = "revoke",
	.operands = "KIND VALUE",
	.summary = "Take back what allow gave",
	.details = RULES_HELP,
	.options = WITH(PROJECT) | WITH(WORKTREE) | WITH(JSON),
	.min = 2,
	.max = 2,
	.run = run_revoke,
};
