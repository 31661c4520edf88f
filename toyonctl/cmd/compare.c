/* compare: a worktree beside its variants. */

#include <stdlib.h>

#include "toyonctl/api.h"
#include "toyonctl/changes.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
show_variants(json_t *variants)
{
	struct table table = { .columns = 5, .headed = true };
	json_t *w;
	size_t i;

	print_add_row(&table, ARGV("ID", "STATE", "AGENT", "CHECK", "CHANGES"));
	json_array_foreach(variants, i, w) {
		char *changes = changes_summary(w);

		print_add_row(&table,
		    ARGV(print_field(w, "id"), print_field(w, "state"),
			print_field(w, "agent"), changes_check_state(w),
			changes));
		free(changes);
	}
	print_table(&table);
}

static int
run_compare(const struct args *args)
{
	api_report(args, api_worktree(args, "GET", "variants"), show_variants);
	return 0;
}

const struct cmd cmd_compare = {
	.name = "compare",
	.operands = "ID",
	.summary = "Compare a worktree with its variants",
	.details = "To keep one: toyonctl land --archive-rest ID",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_compare,
};
