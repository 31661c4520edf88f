/* Starting one child of the parent. */

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/home.h"
#include "lib/log.h"
#include "lib/process.h"
#include "lib/strv.h"
#include "toyond/roles.h"
#include "toyond/spawn.h"

#define OWN "TOYON_HOME TOYON_PORT "
#define PROXY "HTTPS_PROXY https_proxy HTTP_PROXY http_proxy NO_PROXY no_proxy"
#define ALL NULL

static const struct {
	const char *name; /* that ps shows */
	const char *program;
	const char *variables;
	void (*main)(void); /* if the program is this one */
} roles[ROLE_COUNT] = {
	[ROLE_FRONT] = { "toyond: front", "toyon-front", OWN },
	[ROLE_ENGINE] = { "toyond: engine", "toyond", ALL, engine_main },
	[ROLE_EGRESS] = { "toyond: egress", "toyond", OWN PROXY, egress_main },
	[ROLE_POLICYD] = { "toyon-policyd", "toyon-policyd", OWN },
	[ROLE_SANDBOXD] = { "toyon-sandboxd", "toyon-sandboxd", ALL },
	[ROLE_CHAT] = { "toyond: chat", "toyond", OWN "HOME", chat_main },
};

static char *const *
environment(const char *variables)
{
	struct strv names = { 0 }, kept = { 0 };

	if (variables == ALL)
		return environ;

	strv_split(&names, variables, " ");
	STRV_FOREACH(name, &names)
		if (getenv(name) != NULL)
			strv_setenv(&kept, name, getenv(name));
	strv_free(&names);
	return kept.v;
}

pid_t
spawn_role(enum role role, int sock, int log)
{
	const int fds[] = { -1, -1, log, [PROTO_FD] = sock };
	char *path;

	/* toyon-sandboxd has sandboxes to end before it goes. */
	pid_t pid = process_fork(role == ROLE_SANDBOXD ? SIGTERM : SIGKILL);

	if (pid != 0)
		return pid;
	path = home_program(roles[role].program);
	fd_arrange(fds, nitems(fds));
	execve(path, (char *const *)ARGV(roles[role].name),
	    environment(roles[role].variables));
	fatal("cannot run %s", path);
}

void
spawn_resume(const char *name)
{
	for (size_t i = 0; i < nitems(roles); i++)
		if (roles[i].main != NULL && strcmp(roles[i].name, name) == 0)
			roles[i].main();
}
