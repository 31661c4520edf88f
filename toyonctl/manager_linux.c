/* systemd, through systemctl. */

#include <sys/stat.h>

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/manager.h"
#include "toyonctl/program.h"
#include "toyonctl/unit.h"

#define UNIT "toyond.service"
#define WANTED "default.target.wants/" UNIT

const char manager_advice[] =
    "To keep it running while you are logged out: loginctl enable-linger";

static char *
user_path(const char *name)
{
	const char *config = getenv("XDG_CONFIG_HOME");

	if (config != NULL && *config == '/')
		return xasprintf("%s/systemd/user/%s", config, name);
	return xasprintf("%s/.config/systemd/user/%s", home_user(), name);
}

/* These two take the path. */
static bool
is_there(char *path)
{
	struct stat st;
	bool there = lstat(path, &st) == 0;

	free(path);
	return there;
}

static void
discard(char *path)
{
	unlink(path);
	free(path);
}

/* Whether TOYON_HOME is the one that a unit which sets none would use. */
static bool
is_usual_home(const char *home)
{
	char *usual = xasprintf("%s/.toyon", home);
	struct stat a, b;
	bool same = strcmp(usual, home_dir()) == 0 ||
	    (stat(usual, &a) == 0 && stat(home_dir(), &b) == 0 &&
		a.st_dev == b.st_dev && a.st_ino == b.st_ino);

	free(usual);
	return same;
}

/* NULL unless it is enabled or running, for this TOYON_HOME. */
static const char *
system_unit(void)
{
	static char *found;
	const struct passwd *user;
	char *name;

	if (found != NULL || access("/run/systemd/system", F_OK) == -1 ||
	    (user = getpwuid(getuid())) == NULL || !is_usual_home(user->pw_dir))
		return found;

	name = xasprintf("toyond@%s.service", user->pw_name);
	if (is_there(xasprintf("/run/systemd/units/invocation:%s", name)) ||
	    is_there(xasprintf("/etc/systemd/system/multi-user.target.wants/%s",
		name)))
		found = name;
	else
		free(name);
	return found;
}

enum manager
manager_find(void)
{
	char *file;
	bool ours;

	if (system_unit() != NULL)
		return MANAGER_SYSTEM;

	/*
	 * With no file of the user's, it is the package's unit that is wanted.
	 */
	file = manager_file();
	ours = access(file, F_OK) == 0 ?
	    unit_serves(file, unit_systemd_variable) :
	    is_there(user_path(WANTED)) && is_usual_home(home_user());
	free(file);
	return ours ? MANAGER_USER : MANAGER_NONE;
}

static char *
order_system(const char *verb)
{
	const char *unit = system_unit();
	char *why = program_try(ARGV("systemctl", "--no-ask-password", verb,
	    unit));

	if (why == NULL)
		return NULL;
	free(why);
	return xasprintf("Toyon is a system service here; run sudo systemctl "
			 "%s %s",
	    verb, unit);
}

static bool
is_on_its_way(void)
{
	struct buf state = { 0 };
	bool coming;

	program_read(ARGV("systemctl", "is-active", system_unit()), &state);
	coming = strstr(buf_str(&state), "activating") != NULL ||
	    text_starts(buf_str(&state), "active");
	buf_free(&state);
	return coming;
}

char *
manager_start(enum manager manager)
{
	char *said, *why;

	if (manager == MANAGER_SYSTEM)
		return is_on_its_way() ? NULL : order_system("start");

	/* systemd counts every start against its limit, not only failures. */
	free(program_try(ARGV("systemctl", "--user", "reset-failed", UNIT)));
	said = program_try(ARGV("systemctl", "--user", "start", UNIT));
	if (said == NULL)
		return NULL;
	why =
	    xasprintf("%s\nTo do without systemd, run toyonctl service remove",
		said);
	free(said);
	return why;
}

char *
manager_stop(enum manager manager)
{
	if (manager == MANAGER_SYSTEM)
		return order_system("stop");
	return program_try(ARGV("systemctl", "--user", "stop", UNIT));
}

char *
manager_file(void)
{
	return user_path(UNIT);
}

char *
manager_describe(const struct strv *env)
{
	return unit_systemd(home_prefix(), env);
}

/* enable alone can succeed with no systemd there to start the unit. */
char *
manager_enable(void)
{
	char *why = program_try(ARGV("systemctl", "--user", "daemon-reload"));

	if (why != NULL)
		return why;
	return program_try(ARGV("systemctl", "--user", "enable", UNIT));
}

/* By hand, so that it works where systemd cannot be reached. */
void
manager_disable(void)
{
	discard(user_path(WANTED));
	discard(manager_file());
	free(program_try(ARGV("systemctl", "--user", "daemon-reload")));
}
