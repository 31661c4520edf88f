/* launchd, through launchctl. */

#include <stdlib.h>
#include <unistd.h>

#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyonctl/manager.h"
#include "toyonctl/program.h"
#include "toyonctl/unit.h"

const char manager_advice[] = "It runs for as long as you are logged in.";

static char *
order(const char *verb)
{
	char *service = xasprintf("gui/%u/" UNIT_LABEL, (unsigned)getuid());
	char *why = program_try(ARGV("launchctl", verb, service));

	free(service);
	return why;
}

enum manager
manager_find(void)
{
	char *file = manager_file();
	bool ours = unit_serves(file, unit_launchd_variable);

	free(file);
	return ours ? MANAGER_USER : MANAGER_NONE;
}

/* Loading the agent starts it.  One that is loaded already needs a kick. */
char *
manager_start(enum manager manager)
{
	char *why = order("kickstart"), *domain, *file;

	if (why == NULL)
		return NULL;
	free(why);

	domain = xasprintf("gui/%u", (unsigned)getuid());
	file = manager_file();
	why = program_try(ARGV("launchctl", "bootstrap", domain, file));
	free(file);
	free(domain);
	return why;
}

char *
manager_stop(enum manager manager)
{
	return order("bootout");
}

char *
manager_file(void)
{
	return xasprintf("%s/Library/LaunchAgents/" UNIT_LABEL ".plist",
	    home_user());
}

char *
manager_describe(const struct strv *env)
{
	return unit_launchd(home_prefix(), env);
}

char *
manager_enable(void)
{
	return order("enable");
}

void
manager_disable(void)
{
	char *file = manager_file();

	unlink(file);
	free(file);
}
