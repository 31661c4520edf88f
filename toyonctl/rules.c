/* A rule, from the command line and for a person to read. */

#include "toyonctl/rules.h"
#include "lib/terms/rule.h"
#include "toyonctl/api.h"
#include "toyonctl/print.h"

static enum rule_kind
kind_of(const struct args *args)
{
	enum rule_kind kind = rule_kind_find(args_operand(args, 0));

	if (kind == RULE_KINDS)
		args_refuse(args,
		    "KIND is host, mute, read, write, socket or env, not "
		    "\"%s\"",
		    args_operand(args, 0));
	return kind;
}

struct request
rules_request(const struct args *args, const char *method)
{
	struct request request = { method, "rules" };
	enum rule_kind kind = kind_of(args);
	const char *value = args_operand(args, 1);

	if (args->opt[OPT_PROJECT] != NULL && args->opt[OPT_WORKTREE] != NULL)
		args_refuse(args, "give --project or --worktree, not both");

	/* An unset variable in a script must not open the current folder. */
	if (*value == '\0')
		args_refuse(args, "VALUE is empty");

	if (args->opt[OPT_WORKTREE] != NULL)
		api_set(&request, "worktree", args->opt[OPT_WORKTREE]);
	else
		api_set_path(&request, "project", args->opt[OPT_PROJECT]);
	api_set(&request, "kind", rule_kind_name(kind));
	(rule_kind_is_path(kind) ? api_set_path : api_set)(&request, "value",
	    value);
	return request;
}

void
rules_show(const char *done, json_t *rule)
{
	print_line("%s: %s %s", done, print_field(rule, "kind"),
	    print_field(rule, "value"));
	if (*print_field(rule, "note") != '\0')
		print_indented(STYLE_YELLOW, print_field(rule, "note"), 0);
}
