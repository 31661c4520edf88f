/* Asking first. */

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "lib/log.h"
#include "toyonctl/confirm.h"
#include "toyonctl/print.h"

bool
confirm_ask(const char *question)
{
	char answer[16] = "";

	print_flush();
	fprintf(stderr, "%s [y/N] ", question);
	return fgets(answer, sizeof(answer), stdin) != NULL &&
	    (strcasecmp(answer, "y\n") == 0 ||
		strcasecmp(answer, "yes\n") == 0);
}

void
confirm(const struct args *args, const char *question)
{
	print_flush();
	if (args->opt[OPT_YES] != NULL)
		return;
	if (!isatty(STDIN_FILENO))
		fatalx("nothing was removed, as there is no terminal to ask "
		       "at; add --yes to go ahead");
	if (!confirm_ask(question))
		fatalx("nothing was removed");
}
