/* What a sandbox may reach: allow, revoke and walls. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

#define KINDS_HELP                                                           \
	"\n"                                                                 \
	"  host NAME[:PORT]  example.com, localhost:5432, '*.example.com', " \
	"or '*' for\n"                                                       \
	"                    any public host; no port means 80 and 443\n"    \
	"  mute NAME         keep refusing a host, but not in the "          \
	"transcript\n"                                                       \
	"  read PATH         a file or folder of the machine\n"              \
	"  write PATH        the same, writable\n"                           \
	"  socket PATH       a Unix socket\n"                                \
	"  env NAME          a variable of the daemon's environment"

static const struct kind {
	const char *name;
	bool is_path;
} kinds[] = {
	{ "host", false },
	{ "mute", false },
	{ "read", true },
	{ "write", true },
	{ "socket", true },
	{ "env", false },
};

static const struct kind *
kind_of(const struct args *args)
{
	for (size_t i = 0; i < nitems(kinds); i++)
		if (strcmp(kinds[i].name, args_operand(args, 0)) == 0)
			return &kinds[i];
	args_refuse(args,
	    "KIND is host, mute, read, write, socket or env, not \"%s\"",
	    args_operand(args, 0));
}

static struct request
rule_request(const struct args *args, const char *method)
{
	struct request request = { method, "rules" };
	const struct kind *kind = kind_of(args);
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
	api_set(&request, "kind", kind->name);
	(kind->is_path ? api_set_path : api_set)(&request, "value", value);
	return request;
}

static void
show_rule(const char *done, json_t *rule)
{
	print_line("%s: %s %s", done, print_field(rule, "kind"),
	    print_field(rule, "value"));
	if (*print_field(rule, "note") != '\0')
		print_indented(STYLE_YELLOW, print_field(rule, "note"), 0);
}

static void
show_added(json_t *rule)
{
	show_rule("Rule added", rule);
}

static int
run_allow(const struct args *args)
{
	api_report(args, rule_request(args, "POST"), show_added);
	return 0;
}

const struct cmd cmd_allow = {
	.name = "allow",
	.operands = "KIND VALUE",
	.summary = "Let a project's sandboxes reach something more",
	.details = KINDS_HELP,
	.options = WITH(PROJECT) | WITH(WORKTREE) | WITH(JSON),
	.min = 2,
	.max = 2,
	.run = run_allow,
};

static void
show_removed(json_t *rule)
{
	show_rule("Rule removed", rule);
}

static int
run_revoke(const struct args *args)
{
	api_report(args, rule_request(args, "DELETE"), show_removed);
	return 0;
}

const struct cmd cmd_revoke = {
	.name = "revoke",
	.operands = "KIND VALUE",
	.summary = "Take back what allow gave",
	.details = KINDS_HELP,
	.options = WITH(PROJECT) | WITH(WORKTREE) | WITH(JSON),
	.min = 2,
	.max = 2,
	.run = run_revoke,
};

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
