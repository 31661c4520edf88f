/* Being told by inotify that a file of the policy may have changed. */

#include <sys/inotify.h>

#include <errno.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/loop.h"
#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-policyd/changes.h"

#define NAMES (IN_CREATE | IN_DELETE | IN_MOVE)

static const struct source *sources;
static void (*tell)(void);

/* The watches of the folders above, where all other names are no concern. */
static int above[SOURCES_MAX];

static bool
matters(const struct inotify_event *event)
{
	bool is_above = false;

	for (size_t i = 0; sources[i].folder != NULL; i++) {
		if (event->wd != above[i] || event->len == 0)
			continue;
		if (strcmp(event->name, path_name(sources[i].folder)) == 0)
			return true;
		is_above = true;
	}
	return !is_above;
}

static void
readable(int fd, short what, void *arg)
{
	alignas(struct inotify_event) char events[4 * KB];
	const struct inotify_event *event;
	ssize_t len = read(fd, events, sizeof(events));

	for (ssize_t at = 0; at < len;
	     at += (ssize_t)(sizeof(*event) + event->len)) {
		event = (const struct inotify_event *)(events + at);
		if (matters(event))
			tell();
	}
}

int
changes_watch(const struct source *all, void (*changed)(void))
{
	int inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);

	if (inotify == -1)
		return -1;
	sources = all;
	tell = changed;
	loop_watch(inotify, EV_READ, readable, NULL);

	for (size_t i = 0; all[i].folder != NULL; i++) {
		const char *folder = all[i].folder;
		char *parent = xstrndup(folder,
		    (size_t)(path_name(folder) - folder));

		above[i] = inotify_add_watch(inotify, parent, NAMES);
		free(parent);
		if (above[i] == -1 ||
		    (inotify_add_watch(inotify, folder,
			 NAMES | IN_MODIFY | IN_ATTRIB) == -1 &&
			errno != ENOENT))
			return -1;
	}
	return 0;
}
