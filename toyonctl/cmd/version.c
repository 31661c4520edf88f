/* version: the version of this program. */

#include <stdio.h>

#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static int
run_version(const struct args *args)
{
	if (args->json)
		print_json(json_pack("{ss}", "version", TOYON_VERSION));
	else
		puts("toyon " TOYON_VERSION);
	return 0;
}

const struct cmd cmd_version = {
	.name = "version",
	.summary = "Print the version",
	.options = WITH(JSON),
	.run = run_version,
};
