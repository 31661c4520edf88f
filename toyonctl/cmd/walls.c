/* walls: what a worktree can reach, and why. */

#include <stdio.h>
#include <stdlib.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

#define COLUMNS_MAX 4

/* The parts of the answer, and the keys that make their columns. */
static const struct section {
	const char *key;
	const char *heads[COLUMNS_MAX];
	const char *columns[COLUMNS_MAX];
} sections[] = {
	{ "paths", { "ACCESS", "SANDBOX", "PATH", "WHY" },
	    { "access", "sandbox", "path", "why" } },
	{ "hosts", { "HOST", "WHY" }, { "host", "why" } },
	{ "barred", { "CLOSED BY THE POLICY", "WOULD BE OPEN AS" },
	    { "host", "why" } },
	{ "env", { "VARIABLE", "WHY" }, { "name", "why" } },
	{ "muted", { "MUTED HOST" }, { "host" } },
	{ "refused", { "REFUSED HOST", "PORT", "TIMES" },
	    { "host", "port", "count" } },
	{ "policy", { "MANAGED POLICY", "VALUE", "FILE" },
	    { "key", "value", "file" } },
};

static void
add_cell(struct strv *cells, json_t *row, const char *key)
{
	json_t *value = json_is_object(row) ? json_object_get(row, key) : row;
	char *text = json_dumps(value, JSON_ENCODE_ANY);

	if (json_is_string(value))
		strv_add(cells, json_string_value(value));
	else
		strv_add(cells,
		    text != NULL && !json_is_null(value) ? text : "");
	free(text);
}

static void
show_section(const struct section *section, json_t *rows)
{
	struct table table = { .headed = true };
	json_t *row;
	size_t i;

	while (table.columns < COLUMNS_MAX && section->heads[table.columns])
		table.columns++;

	print_add_row(&table, section->heads);
	json_array_foreach(rows, i, row) {
		struct strv cells = { 0 };

		for (size_t column = 0; column < table.columns; column++)
			add_cell(&cells, row, section->columns[column]);
		print_add_row(&table, strv_list(&cells));
		strv_free(&cells);
	}
	print_table(&table);
}

static void
show_walls(json_t *walls)
{
	for (size_t i = 0; i < nitems(sections); i++) {
		json_t *rows = json_object_get(walls, sections[i].key);

		if (json_array_size(rows) > 0) {
			show_section(&sections[i], rows);
			putchar('\n');
		}
	}
	puts("All else is out of reach.  To open more, see toyonctl help "
	     "allow.");
}

static int
run_walls(const struct args *args)
{
	api_report(args, api_worktree(args, "GET", "walls"), show_walls);
	return 0;
}

const struct cmd cmd_walls = {
	.name = "walls",
	.operands = "ID",
	.summary = "Show what a worktree can reach, and why",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_walls,
};
