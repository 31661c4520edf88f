/* Looking at the work, and going back: changes, log, checkpoints and rewind. */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/changes.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

#define PAGE 5000

char *
changes_summary(const json_t *worktree)
{
	const json_t *changes = json_object_get(worktree, "changes");
	long long files = json_get_integer(changes, "files");

	if (json_get_flag(worktree, "conflict"))
		return xstrdup("CONFLICT");
	if (files == 0)
		return xstrdup("");
	return xasprintf("%lld file%s +%lld -%lld", files,
	    files == 1 ? "" : "s", json_get_integer(changes, "added"),
	    json_get_integer(changes, "removed"));
}

void
changes_choose(const struct args *args, struct request *request)
{
	if (args->opt[OPT_TURN] != NULL)
		api_set_number(request, "turn",
		    args_number(args, OPT_TURN, 1, INT_MAX, 0));
	api_set(request, "of", args->opt[OPT_OF]);
}

/* Every page, of the very range that the first one shows. */
static json_t *
all_changes(const struct args *args)
{
	struct request request = api_worktree(args, "GET", "changes");
	json_t *all, *files, *page;

	changes_choose(args, &request);
	api_set_number(&request, "limit", PAGE);
	files = json_object_get(all = api_json(request), "files");

	for (long at = PAGE; at < json_get_integer(all, "total"); at += PAGE) {
		request = api_worktree(args, "GET", "changes");
		api_set(&request, "range", print_field(all, "range"));
		api_set_number(&request, "offset", at);
		api_set_number(&request, "limit", PAGE);
		page = api_json(request);
		json_array_extend(files, json_object_get(page, "files"));
		json_decref(page);
	}
	return all;
}

static void
add_file(struct table *table, const json_t *file)
{
	const char *old = print_field(file, "oldPath");
	char *size = json_get_flag(file, "binary") ?
	    xstrdup("binary") :
	    xasprintf("+%lld -%lld", json_get_integer(file, "added"),
		json_get_integer(file, "removed"));
	char *name = xasprintf("%s%s%s%s", old, *old != '\0' ? " -> " : "",
	    print_field(file, "path"),
	    json_get_flag(file, "callout") ? "  (configures agents or Toyon)" :
					     "");

	print_add_row(table, ARGV(print_field(file, "status"), size, name));
	free(name);
	free(size);
}

static int
run_changes(const struct args *args)
{
	json_t *all = all_changes(args), *file;
	struct table table = { .columns = 3 };
	size_t i;

	if (args->json) {
		print_json(all);
		return 0;
	}
	json_array_foreach(json_object_get(all, "files"), i, file)
		add_file(&table, file);
	print_table(&table);
	if (i == 0)
		fputs("No changes.\n", stderr);
	json_decref(all);
	return 0;
}

const struct cmd cmd_changes = {
	.name = "changes",
	.operands = "ID",
	.summary = "List the files that a worktree has changed",
	.options = WITH(TURN) | WITH(OF) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_changes,
};

static void
show_commits(json_t *commits)
{
	json_t *commit;
	size_t i;

	json_array_foreach(commits, i, commit)
		print_line("%.12s %s", print_field(commit, "commit"),
		    print_field(commit, "subject"));
	if (i == 0)
		fputs("No commits that the base lacks.\n", stderr);
}

static int
run_log(const struct args *args)
{
	struct request request = api_worktree(args, "GET", "commits");

	api_set_number(&request, "limit", PAGE);
	api_report(args, request, show_commits);
	return 0;
}

const struct cmd cmd_log = {
	.name = "log",
	.operands = "ID",
	.summary = "List a worktree's commits",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_log,
};

static void
show_checkpoints(json_t *checkpoints)
{
	struct table table = { .columns = 3, .headed = true };
	json_t *c;
	size_t i;

	if (json_array_size(checkpoints) == 0) {
		fputs("No checkpoints yet; each turn starts with one.\n",
		    stderr);
		return;
	}
	print_add_row(&table, ARGV("NAME", "TAKEN BEFORE", "COMMIT"));
	json_array_foreach(checkpoints, i, c)
		print_add_row(&table,
		    ARGV(print_field(c, "name"), print_field(c, "before"),
			print_field(c, "commit")));
	print_table(&table);
}

static int
run_checkpoints(const struct args *args)
{
	api_report(args, api_worktree(args, "GET", "checkpoints"),
	    show_checkpoints);
	return 0;
}

const struct cmd cmd_checkpoints = {
	.name = "checkpoints",
	.operands = "ID",
	.summary = "List the points that a worktree can be rewound to",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_checkpoints,
};

static int
run_rewind(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "rewind");
	json_t *done;

	api_set(&request, "to", args_operand(args, 1));
	done = api_json(request);
	if (args->json) {
		print_json(done);
		return 0;
	}

	if (*print_field(done, "head") != '\0')
		print_line("The branch moved to %.12s too, as the base had "
			   "moved in between.",
		    print_field(done, "head"));
	print_line("The files are back. To undo this: toyonctl rewind %s undo",
	    args_operand(args, 0));
	json_decref(done);
	return 0;
}

const struct cmd cmd_rewind = {
	.name = "rewind",
	.operands = "ID TURN",
	.summary = "Put the files back as they were before a turn",
	.details = "Turns count from 1.  With undo for TURN, takes back the "
		   "last rewind.",
	.options = WITH(JSON),
	.min = 2,
	.max = 2,
	.run = run_rewind,
};
