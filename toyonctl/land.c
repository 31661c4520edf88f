/* From work to the base: commit, sync, check, land and pr. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/text.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/confirm.h"
#include "toyonctl/print.h"

#define PATHS_SHOWN 20

/* Not 1, which would say that nothing has landed. */
#define EXIT_AFTER_LAND 3

/* count is how many there are, of which the list may have only the first. */
static void
list_paths(FILE *to, const json_t *paths, size_t most, size_t count)
{
	for (size_t i = 0; i < json_array_size(paths) && i < most; i++) {
		const json_t *path = json_array_get(paths, i);
		char *visible = text_visible(json_string_value(path),
		    json_string_length(path), false);

		fprintf(to, "  %s\n", visible);
		free(visible);
	}
	if (count > most)
		fprintf(to, "  and %zu more\n", count - most);
}

static void
show_committed(json_t *done)
{
	if (json_get_flag(done, "made"))
		print_line("Committed %.12s on %s.",
		    print_field(done, "commit"), print_field(done, "branch"));
	else
		puts("Nothing to commit.");
}

static int
run_commit(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "commit");

	api_set(&request, "message", args->opt[OPT_MESSAGE]);
	api_report(args, request, show_committed);
	return 0;
}

const struct cmd cmd_commit = {
	.name = "commit",
	.operands = "ID",
	.summary = "Commit a worktree's changes on its own branch",
	.options = WITH(MESSAGE) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_commit,
};

/* For the two commands whose trouble can go to the agent. */
static int
run_fixable(const struct args *args, const char *trouble,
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
		    strcmp(name, "sync") == 0 ?
			"the conflict is left in the worktree" :
			"the check failed",
		    name, id);
	return stands;
}

static void
show_synced(const json_t *done)
{
	const char *state = print_field(done, "state");
	const char *base = print_field(done, "base");
	const json_t *paths = json_object_get(done, "conflicts");

	if (strcmp(state, "current") == 0)
		print_line("The worktree has all of %s already.", base);
	else if (strcmp(state, "merged") == 0)
		print_line("Merged %s into the worktree.", base);
	else {
		print_line("The work conflicts with %s in:", base);
		list_paths(stdout, paths, PATHS_SHOWN, json_array_size(paths));
	}
}

static int
run_sync(const struct args *args)
{
	return run_fixable(args, "conflict", show_synced);
}

const struct cmd cmd_sync = {
	.name = "sync",
	.operands = "ID",
	.summary = "Merge the base branch into a worktree",
	.details = "A conflict stays in the worktree.",
	.options = WITH(FIX) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_sync,
};

static void
show_checked(const json_t *done)
{
	json_int_t code = json_get_integer(done, "code");

	if (code == 0)
		puts("The check passed.");
	else
		print_line("The check ended with exit code %d.", (int)code);
}

static int
run_check(const struct args *args)
{
	return run_fixable(args, "failed", show_checked);
}

const struct cmd cmd_check = {
	.name = "check",
	.operands = "ID",
	.summary = "Run the project's check in a worktree",
	.options = WITH(FIX) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_check,
};

static void
show_pull(json_t *pull)
{
	const json_t *checks = json_object_get(pull, "checks");
	const char *review = print_field(pull, "review");
	struct table table = { .columns = 3 };

	print_line("%s: %s%s%s%s", print_field(pull, "url"),
	    print_field(pull, "state"),
	    json_get_flag(pull, "draft") ? ", draft" : "",
	    *review != '\0' ? ", " : "", review);
	for (size_t i = 0; i < json_array_size(checks); i++) {
		const json_t *check = json_array_get(checks, i);

		print_add_row(&table,
		    ARGV(print_field(check, "state"),
			print_field(check, "name"), print_field(check, "url")));
	}
	if (json_array_size(checks) == 0)
		puts("No check has reported yet.");
	print_table(&table);
}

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
		show_pull(pull);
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
		list_paths(to, json_object_get(plan, "added"), PATHS_SHOWN,
		    added);
	}
	if (json_array_size(callouts) == 0)
		return;

	fputs("Look closely at these.  They can change what agents or your "
	      "tools do:\n",
	    to);
	list_paths(to, callouts, SIZE_MAX, 0);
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
	return failed ? EXIT_AFTER_LAND : 0;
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

static int
run_pr(const struct args *args)
{
	api_report(args, api_worktree(args, "GET", "pr"), show_pull);
	return 0;
}

const struct cmd cmd_pr = {
	.name = "pr",
	.operands = "ID",
	.summary = "Show the state and checks of a worktree's pull request",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_pr,
};
