/* Worktrees: new, ls, show, setup, sleep and rm. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "toyonctl/api.h"
#include "toyonctl/attach.h"
#include "toyonctl/cards.h"
#include "toyonctl/changes.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"
#include "toyonctl/terminal.h"

static bool
wants_variants(const struct args *args)
{
	const char *agents = args->opt[OPT_AGENT];

	return args->opt[OPT_VARIANTS] != NULL ||
	    (agents != NULL && strchr(agents, ',') != NULL);
}

/* A worktree, or an array of variants. */
static json_t *
create(const struct args *args)
{
	struct request request = { "POST",
		wants_variants(args) ? "variants" : "worktrees" };

	if (args->opt[OPT_VARIANTS] != NULL)
		api_set_number(&request, "count",
		    args_number(args, OPT_VARIANTS, 1, VARIANTS_MAX, 1));
	api_set(&request, "branch", args->opt[OPT_FROM]);
	api_set_flag(&request, "carry", args->opt[OPT_CARRY] != NULL);
	api_set_path(&request, "project", args->opt[OPT_PROJECT]);
	api_set(&request, "agent", args->opt[OPT_AGENT]);
	api_set(&request, "mode", args->opt[OPT_MODE]);
	api_set(&request, "model", args->opt[OPT_MODEL]);
	api_set(&request, "effort", args->opt[OPT_EFFORT]);
	attach_files(args, &request);
	api_set(&request, "title", args->opt[OPT_TITLE]);
	api_set(&request, "text", args_operand(args, 0));
	return api_json(request);
}

static void
suggest_next(const struct args *args, const char *id)
{
	print_flush();
	if (args->operands.n > 0)
		fprintf(stderr, "To watch the agent: toyonctl chat %s -f\n",
		    id);
	else
		fprintf(stderr,
		    "To start its agent: toyonctl send %s \"what to do\"\n",
		    id);
}

/* Asked first, so that the new worktree gets the settings that are approved. */
static void
offer_settings(const struct args *args)
{
	struct request request = { "POST", "projects" };
	json_t *project;

	api_set_path(&request, "path", args->opt[OPT_PROJECT]);
	project = api_json(request);
	if (json_is_object(json_object_get(project, "card")))
		cards_offer_settings(json_object_get(project, "card"));
	json_decref(project);
}

static int
run_new(const struct args *args)
{
	json_t *made, *worktree;
	const char *id = NULL;
	size_t i;

	if (!args->json && terminal_is_ours())
		offer_settings(args);
	made = create(args);
	if (args->json) {
		print_json(made);
		return 0;
	}

	if (!json_is_array(made))
		made = json_pack("[o]", made);
	json_array_foreach(made, i, worktree)
		print_line("%s", id = print_field(worktree, "id"));
	if (id != NULL && print_to_terminal())
		suggest_next(args, id);
	json_decref(made);
	return 0;
}

const struct cmd cmd_new = {
	.name = "new",
	.operands = "[TEXT]",
	.summary = "Make a worktree, and give its agent a task",
	.details =
	    "Prints the id of each new worktree once its files are there.\n"
	    "With --agent A,B the variants take those agents in turn.",
	.options = WITH(PROJECT) | WITH(AGENT) | WITH(MODE) | WITH(MODEL) |
	    WITH(EFFORT) | WITH(ATTACH) | WITH(TITLE) | WITH(VARIANTS) |
	    WITH(FROM) | WITH(CARRY) | WITH(JSON),
	.max = 1,
	.run = run_new,
};

static const char *
check_state(const json_t *worktree)
{
	return print_field(json_object_get(worktree, "check"), "state");
}

static void
show_list(json_t *worktrees)
{
	struct table table = { .columns = 8, .headed = true };
	json_t *w;
	size_t i;

	if (json_array_size(worktrees) == 0) {
		fputs("No worktrees yet; toyonctl new makes one.\n", stderr);
		return;
	}

	print_add_row(&table,
	    ARGV("ID", "STATE", "AGENT", "MODE", "PROJECT", "CHANGES", "CHECK",
		"TITLE"));
	json_array_foreach(worktrees, i, w) {
		char *changes = changes_summary(w);

		print_add_row(&table,
		    ARGV(print_field(w, "id"), print_field(w, "state"),
			print_field(w, "agent"), print_field(w, "mode"),
			path_name(print_field(w, "project")), changes,
			check_state(w), print_field(w, "title")));
		free(changes);
	}
	print_table(&table);
}

static int
run_ls(const struct args *args)
{
	struct request request = { "GET", "worktrees" };

	api_set_flag(&request, "all", args->opt[OPT_ALL] != NULL);
	api_set_flag(&request, "brief", !args->json);
	api_report(args, request, show_list);
	return 0;
}

const struct cmd cmd_ls = {
	.name = "ls",
	.summary = "List the worktrees",
	.options = WITH(ALL) | WITH(JSON),
	.run = run_ls,
};

/* A row for each line of the text, with the key on the first. */
static void
add_lines(struct table *table, const char *key, const char *text)
{
	struct strv lines = { 0 };

	strv_split(&lines, text, "\n");
	for (size_t i = 0; i < lines.n; i++)
		print_add_row(table, ARGV(i == 0 ? key : "", lines.v[i]));
	strv_free(&lines);
}

static void
show_one(json_t *worktree)
{
	static const char *const keys[] = { "id", "title", "state", "error",
		"agent", "model", "effort", "mode", "project", "base", "branch",
		"path", "transcript", "preview", "plan" };
	struct table table = { .columns = 2 };
	char *changes = changes_summary(worktree);

	for (size_t i = 0; i < nitems(keys); i++)
		add_lines(&table, keys[i], print_field(worktree, keys[i]));
	add_lines(&table, "changes", changes);
	add_lines(&table, "check", check_state(worktree));
	free(changes);
	print_table(&table);
}

static int
run_show(const struct args *args)
{
	api_report(args, api_worktree(args, "GET", NULL), show_one);
	return 0;
}

const struct cmd cmd_show = {
	.name = "show",
	.operands = "ID",
	.summary = "Describe a worktree",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_show,
};

static int
run_sleep(const struct args *args)
{
	api_report(args, api_worktree(args, "POST", "sleep"), NULL);
	return 0;
}

const struct cmd cmd_sleep = {
	.name = "sleep",
	.operands = "ID",
	.summary = "End all that runs in a worktree",
	.details = "Its files and its chat stay.  The next command or message "
		   "wakes it.",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_sleep,
};

static int
run_setup(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "setup");

	api_set_flag(&request, "trust", args->opt[OPT_TRUST] != NULL);
	api_report(args, request, NULL);
	return 0;
}

const struct cmd cmd_setup = {
	.name = "setup",
	.operands = "ID",
	.summary = "Run a worktree's setup again",
	.details =
	    "It reads the project's settings afresh, copies the files that the "
	    "worktree\nlacks, and returns when the last command has ended.",
	.options = WITH(TRUST) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_setup,
};

static int
run_rm(const struct args *args)
{
	struct request request = api_worktree(args, "DELETE", NULL);

	api_set_flag(&request, "force", args->opt[OPT_FORCE] != NULL);
	api_report(args, request, NULL);
	return 0;
}

const struct cmd cmd_rm = {
	.name = "rm",
	.operands = "ID",
	.summary = "Remove a worktree whose work has landed",
	.options = WITH(FORCE) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_rm,
};
