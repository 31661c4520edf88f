/* doctor: checking the machine. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "lib/system/platform.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"
#include "toyonctl/program.h"

#define VERDICT_WIDTH 6

/* The daemon tries these properly.  Without one, we can see that they run. */
static const struct {
	const char *program;
	const char *package;
	bool for_namespaces;
} needed[] = {
	{ "git", "git" },
	{ "bwrap", "bubblewrap", true },
};

static json_t *
check(const char *name, bool ok, json_t *detail)
{
	return json_pack("{sssbso}", "name", name, "ok", ok, "detail", detail);
}

static json_t *
checks_without_daemon(const char *why)
{
	json_t *checks = json_pack("[o]",
	    check("daemon", false, json_text(why)));
	const int silent[] = { -1, -1, -1 };

	for (size_t i = 0; i < nitems(needed); i++) {
		const char *package = needed[i].package;
		bool ok;

		if (needed[i].for_namespaces && !PLATFORM_HAS_NAMESPACES)
			continue;
		ok = program_run(ARGV(needed[i].program, "--version"),
			 silent) == 0;
		json_array_append_new(checks,
		    check(package, ok,
			ok ? json_string("installed") :
			     json_sprintf("not found; install the %s package",
				 package)));
	}
	return checks;
}

static bool
passed(const json_t *row)
{
	return json_get_flag(row, "ok");
}

static void
show_check(const json_t *row)
{
	const char *name = print_field(row, "name");

	print_text(passed(row) ? STYLE_GREEN : STYLE_RED,
	    passed(row) ? "ok    " : "FAIL  ", VERDICT_WIDTH);
	print_text(STYLE_BOLD, name, strlen(name));
	fputs(": ", stdout);
	print_indented(STYLE_PLAIN, print_field(row, "detail"), VERDICT_WIDTH);
}

static int
run_doctor(const struct args *args)
{
	char *why = api_connect();
	size_t i, failed = 0;
	json_t *checks, *row;

	checks = why != NULL ? checks_without_daemon(why) :
			       api_json((struct request){ "GET", "doctor" });
	json_array_foreach(checks, i, row) {
		failed += !passed(row);
		if (!args->json)
			show_check(row);
	}
	if (args->json)
		print_json(json_incref(checks));

	print_flush();
	if (failed > 0)
		log_warnx("%zu of %zu checks failed; mend what they name, and "
			  "run toyonctl doctor again",
		    failed, json_array_size(checks));
	json_decref(checks);
	free(why);
	return failed > 0;
}

const struct cmd cmd_doctor = {
	.name = "doctor",
	.summary = "Check the machine, and prove the walls by trying them",
	.details = "Exits 1 if any check fails.",
	.options = WITH(JSON),
	.run = run_doctor,
};
