/* Where things are. */

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/system/process.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"

static const char *
variable(const char *name)
{
	const char *value = getenv(name);

	return value != NULL && *value != '\0' ? value : NULL;
}

const char *
home_user(void)
{
	const char *home = variable("HOME");
	struct passwd *user;

	if (home != NULL)
		return home;
	if ((user = getpwuid(getuid())) == NULL)
		fatalx("cannot find your home directory; set HOME");
	return user->pw_dir;
}

const char *
home_dir(void)
{
	static char *usual;
	const char *dir = variable("TOYON_HOME");

	if (dir == NULL && usual == NULL)
		usual = xasprintf("%s/.toyon", home_user());
	return dir != NULL ? dir : usual;
}

char *
home_path(const char *format, ...)
{
	char *rest, *path;

	XFORMAT(&rest, format);
	path = xasprintf("%s/%s", home_dir(), rest);
	free(rest);
	return path;
}

int
home_port(void)
{
	const char *text = variable("TOYON_PORT"), *wrong;
	int port;

	if (text == NULL)
		return HOME_DEFAULT_PORT;

	port = (int)strtonum(text, 1, 65535, &wrong);
	if (wrong != NULL)
		fatalx("TOYON_PORT is \"%s\"; set it to a number from 1 to "
		       "65535",
		    text);
	if (port == 80)
		fatalx("TOYON_PORT cannot be 80; Toyon takes that port as "
		       "well, where it is permitted to");
	return port;
}

const char *
home_prefix(void)
{
	static char *dir;

	if (dir == NULL) {
		dir = process_executable();
		*strrchr(dir, '/') = '\0';
		if (text_ends(dir, "/libexec/toyon"))
			dir[strlen(dir) - strlen("/libexec/toyon")] = '\0';
		else if (text_ends(dir, "/bin"))
			dir[strlen(dir) - strlen("/bin")] = '\0';
	}
	return dir;
}

char *
home_program(const char *name)
{
	return xasprintf("%s/%s/%s", home_prefix(),
	    text_starts(name, "toyon-") ? "libexec/toyon" : "bin", name);
}
