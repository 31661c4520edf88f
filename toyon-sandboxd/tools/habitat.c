/* Where the user's tools keep things. */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/tools/habitat.h"
#include "toyon-sandboxd/tools/startup.h"

static const struct {
	const char *usual;
	const char *variable;
} xdg[] = {
	{ ".cache/", "XDG_CACHE_HOME" },
	{ ".config/", "XDG_CONFIG_HOME" },
	{ ".local/share/", "XDG_DATA_HOME" },
};

static char *
join(const char *folder, const char *name)
{
	return xasprintf("%s%s%s", folder, text_ends(folder, "/") ? "" : "/",
	    name);
}

static const char *
absolute(const char *variable)
{
	const char *value = variable == NULL ? NULL : getenv(variable);

	if (variable != NULL && value == NULL)
		return startup_path(variable);
	return value != NULL && value[0] == '/' ? value : NULL;
}

char *
habitat_in_home(const char *name)
{
	return join(home_user(), name);
}

char *
habitat_find(const char *variable, const char *usual)
{
	const char *set = absolute(variable);

	if (set != NULL)
		return xstrndup(set, strlen(set) - text_ends(set + 1, "/"));
	if (usual[0] == '/')
		return xstrdup(usual);

	for (size_t i = 0; i < nitems(xdg); i++) {
		set = absolute(xdg[i].variable);
		if (set != NULL && text_starts(usual, xdg[i].usual))
			return join(set, usual + strlen(xdg[i].usual));
	}
	return habitat_in_home(usual);
}

bool
habitat_has(const char *folder, const char *name)
{
	char *path = join(folder, name);
	bool there = access(path, F_OK) == 0;

	free(path);
	return there;
}
