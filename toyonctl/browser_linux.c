/* The desktop's browser, and whose a connection is, on Linux. */

#include <netinet/in.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/strv.h"
#include "lib/xmalloc.h"
#include "toyonctl/browser.h"

/* The columns of /proc/net/tcp. */
enum {
	LOCAL = 1,
	REMOTE,
	STATE,
	OWNER = 7
};

#define ESTABLISHED "01"

static bool
is_set(const char *name)
{
	const char *value = getenv(name);

	return value != NULL && *value != '\0';
}

/* Without a desktop xdg-open would settle for a browser of text. */
const char *
browser_opener(void)
{
	return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") ? "xdg-open" :
								NULL;
}

static bool
is_loopback_port(const char *column, unsigned port)
{
	char *wanted = xasprintf("%08X:%04X", htonl(INADDR_LOOPBACK), port);
	bool same = strcmp(column, wanted) == 0;

	free(wanted);
	return same;
}

bool
browser_is_users(unsigned from, unsigned to)
{
	FILE *table = fopen("/proc/net/tcp", "re");
	char line[256];
	bool found = false;

	while (table != NULL && !found &&
	    fgets(line, sizeof(line), table) != NULL) {
		struct strv row = { 0 };

		strv_split(&row, line, " \n");
		found = row.n > OWNER && is_loopback_port(row.v[LOCAL], from) &&
		    is_loopback_port(row.v[REMOTE], to) &&
		    strcmp(row.v[STATE], ESTABLISHED) == 0 &&
		    strtoul(row.v[OWNER], NULL, 10) == getuid();
		strv_free(&row);
	}
	if (table != NULL)
		fclose(table);
	return found;
}
