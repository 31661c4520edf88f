/* show: describing a worktree. */

#include <stdlib.h>

#include "toyonctl/api.h"
#include "toyonctl/changes.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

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
	add_lines(&table, "check", changes_check_state(worktree));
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
