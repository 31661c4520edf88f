/* changes: the files that a worktree has changed. */

#include <stdio.h>
#include <stdlib.h>

#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/changes.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

#define PAGE 5000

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
