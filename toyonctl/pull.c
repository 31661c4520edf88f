/* A pull request, for a person to read. */

#include <stdio.h>

#include "toyonctl/print.h"
#include "toyonctl/pull.h"

void
pull_show(json_t *pull)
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
