/* land: putting a worktree's changes on the base. */

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/log.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/confirm.h"
#include "toyonctl/print.h"
#include "toyonctl/pull.h"

static void
show_archived(const json_t *landed)
{
	json_t *variant;
	size_t i;

	json_array_foreach(json_object_get(landed, "archived"), i, variant)
		print_line("Archived %s.", json_string_value(variant));
	print_flush();
	json_array_foreach(json_object_get(landed, "notArchived"), i, variant)
		log_warnx("%s was not archived: %s", print_field(variant, "id"),
		    print_field(variant, "error"));
}

static void
show_landed(json_t *landed)
{
	json_t *pull = json_object_get(landed, "pr");
	struct strv warnings = { 0 };

	if (json_is_object(pull)) {
		print_line("Pushed %.12s for review.",
		    print_field(landed, "head"));
		pull_show(pull);
	} else
		print_line("Landed; %s is now at %.12s%s.",
		    print_field(landed, "base"), print_field(landed, "head"),
		    strcmp(print_field(landed, "route"), "push") == 0 ?
			", here and on the remote" :
			"");

	show_archived(landed);
	json_to_strv(json_object_get(landed, "warnings"), &warnings);
	STRV_FOREACH(warning, &warnings)
		log_warnx("%.*s", (int)strcspn(warning, "\n"), warning);
	strv_free(&warnings);
}

static void
call_out(const struct args *args, const json_t *plan)
{
	const json_t *callouts = json_object_get(plan, "callouts");
	size_t added = (size_t)json_get_integer(plan, "addedCount");
	FILE *to = args->json ? stderr : stdout;

	if (added > 0) {
		fputs("New files:\n", to);
		print_paths(to, json_object_get(plan, "added"), PATHS_SHOWN,
		    added);
	}
	if (json_array_size(callouts) == 0)
		return;

	fputs("Look closely at these.  They can change what agents or your "
	      "tools do:\n",
	    to);
	print_paths(to, callouts, SIZE_MAX, 0);
	if (args->opt[OPT_YES] == NULL && isatty(STDIN_FILENO) &&
	    isatty(STDERR_FILENO) && !confirm_ask("Land them?"))
		fatalx("nothing landed");
}

/* What lands is what was called out, but for a commit hook's tidying. */
static int
run_land(const struct args *args)
{
	json_t *plan = api_json(api_worktree(args, "GET", "land"));
	struct request request = api_worktree(args, "POST", "land");
	const char *shown = args->opt[OPT_COMMIT];
	json_t *landed;
	bool failed;

	call_out(args, plan);
	api_set(&request, "message", args->opt[OPT_MESSAGE]);
	api_set(&request, "commit",
	    shown != NULL ? shown : print_field(plan, "commit"));
	api_set_flag(&request, "tidy", shown == NULL);
	api_set_flag(&request, "archiveRest",
	    args->opt[OPT_ARCHIVE_REST] != NULL);
	json_decref(plan);

	landed = api_json(request);
	if (args->json)
		print_json(json_incref(landed));
	else
		show_landed(landed);
	failed = json_get_flag(landed, "afterLandFailed");
	json_decref(landed);
	return failed ? 1 : 0;
}

const struct cmd cmd_land = {
	.name = "land",
	.operands = "ID",
	.summary = "Put a worktree's changes on the base branch",
	.details = "What is not yet committed is committed first, and the "
		   "check must pass.",
	.options = WITH(YES) | WITH(MESSAGE) | WITH(COMMIT) |
	    WITH(ARCHIVE_REST) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_land,
};
