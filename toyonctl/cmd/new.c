/* new: making a worktree, or several variants. */

#include <stdio.h>
#include <string.h>

#include "toyonctl/api.h"
#include "toyonctl/attach.h"
#include "toyonctl/cards.h"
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
	api_set(&request, "from", args->opt[OPT_FROM]);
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
