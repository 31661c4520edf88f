/* From work to the base: commit, sync, check and land. */

#include <stdio.h>
#include <string.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

#define PATHS_SHOWN 20

static bool
is_true(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

static void
list_paths(const json_t *paths, size_t most)
{
	size_t count = json_array_size(paths);

	for (size_t i = 0; i < count && i < most; i++)
		print_line("  %s", json_string_value(json_array_get(paths, i)));
	if (count > most)
		print_line("  and %zu more", count - most);
}

static void
show_committed(json_t *done)
{
	if (is_true(done, "made"))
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
run_fixable(
    const struct args *args, const char *trouble, void (*show)(const json_t *))
{
	const char *name = args->cmd->name, *id = args_operand(args, 0);
	struct request request = api_worktree(args, "POST", name);
	json_t *done;
	bool stands;

	api_flag(&request, "fix", args->opt[OPT_FIX] != NULL);
	done = api_json(request);
	stands = strcmp(print_field(done, "state"), trouble) == 0 &&
	    !is_true(done, "sent");

	if (args->json)
		print_json(json_incref(done));
	else {
		show(done);
		if (is_true(done, "sent"))
			print_line(
			    "The agent is on it: toyonctl chat -f %s", id);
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

	if (strcmp(state, "current") == 0)
		print_line("The worktree has all of %s already.", base);
	else if (strcmp(state, "merged") == 0)
		print_line("Merged %s into the worktree.", base);
	else {
		print_line("The work conflicts with %s in:", base);
		list_paths(json_object_get(done, "conflicts"), PATHS_SHOWN);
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
	json_int_t code = json_integer_value(json_object_get(done, "code"));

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
