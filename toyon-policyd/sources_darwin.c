/* Where macOS has the managed policy. */

#include <pwd.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/xmalloc.h"
#include "toyon-policyd/plist/plist.h"
#include "toyon-policyd/read.h"

#define PREFERENCES "/Library/Managed Preferences"
#define DOMAIN_FILE "dev.toyon.plist"

/* The user's name comes from the system, and not from a variable. */
const struct source *
sources_find(void)
{
	static struct source sources[SOURCES_MAX + 1] = {
		{ "/Library/Application Support/toyon", "policy.json",
		    json_load_written },
		{ PREFERENCES, DOMAIN_FILE, plist_load },
		{ NULL, DOMAIN_FILE, plist_load },
	};
	const struct passwd *user = getpwuid(getuid());

	if (user == NULL)
		fatalx("cannot find the name of user %d", (int)getuid());
	sources[2].folder = xasprintf(PREFERENCES "/%s", user->pw_name);
	return sources;
}
