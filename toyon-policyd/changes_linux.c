/* Being told by inotify that a file of the policy may have changed. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/loop.h"
#include "lib/path.h"
#include "lib/system/changed.h"
#include "lib/xmalloc.h"
#include "toyon-policyd/changes.h"

#define CONTENT (IN_MODIFY | IN_ATTRIB | IN_MOVE_SELF)
#define NAMES (IN_CREATE | IN_DELETE | IN_MOVE)

static const struct source *sources;
static void (*tell)(void);

/* An event with no name is about the very thing that is watched. */
static bool
matters(const struct inotify_event *event)
{
	for (const struct source *s = sources; s->folder != NULL; s++)
		if (event->len == 0 || strcmp(event->name, s->name) == 0 ||
		    strcmp(event->name, path_name(s->folder)) == 0)
			return true;
	return false;
}

static void
deliver(const struct inotify_event *event)
{
	if (matters(event))
		tell();
}

/* What is missing is seen to come by the watch on its folder. */
static bool
watch(int inotify, const char *path, uint32_t events)
{
	return inotify_add_watch(inotify, path, events) != -1 ||
	    errno == ENOENT;
}

int
changes_watch(const struct source *s, void (*changed)(void))
{
	int inotify = changed_open(deliver);
	bool fine = inotify != -1;

	sources = s;
	tell = changed;
	for (; fine && s->folder != NULL; s++) {
		char *parent = xstrndup(s->folder,
		    (size_t)(path_name(s->folder) - s->folder));
		char *file = xasprintf("%s/%s", s->folder, s->name);

		fine = watch(inotify, parent, NAMES) &&
		    watch(inotify, s->folder, NAMES | CONTENT) &&
		    watch(inotify, file, CONTENT);
		free(parent);
		free(file);
	}
	return fine ? 0 : -1;
}
