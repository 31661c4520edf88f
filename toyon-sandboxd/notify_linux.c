/* Being told when names come and go, through one inotify for all folders. */

#include <sys/queue.h>

#include <stdlib.h>

#include "lib/loop.h"
#include "lib/system/changed.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/notify.h"

struct interest {
	LIST_ENTRY(interest) entry;
	int watch; /* the kernel gives all who watch one folder the same */
	notify_fn *tell;
	void *arg;
};

const bool notify_sees_all = true;
const char notify_limits[] = "the limits in sysctl fs.inotify";

static LIST_HEAD(, interest) interests;
static int inotify = -1;

static void
deliver(const struct inotify_event *event)
{
	bool missed = (event->mask & IN_Q_OVERFLOW) != 0;
	bool moved = (event->mask & IN_MOVE_SELF) != 0;
	struct interest *i;

	LIST_FOREACH(i, &interests, entry)
		if (missed ||
		    (i->watch == event->wd && (event->len > 0 || moved)))
			i->tell(i->arg, missed || moved ? NULL : event->name,
			    (event->mask & IN_CREATE) != 0);
}

int
notify_add(const char *folder, notify_fn *tell, void *arg)
{
	struct interest *i;
	int watch;

	if (inotify == -1 && (inotify = changed_open(deliver)) == -1)
		return -1;

	watch = inotify_add_watch(inotify, folder,
	    IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF | IN_ONLYDIR);
	if (watch == -1)
		return -1;

	LIST_FOREACH(i, &interests, entry)
		if (i->watch == watch && i->tell == tell && i->arg == arg)
			return 0;

	i = xcalloc(1, sizeof(*i));
	*i = (struct interest){ .watch = watch, .tell = tell, .arg = arg };
	LIST_INSERT_HEAD(&interests, i, entry);
	return 0;
}

static bool
wanted_by_another(const struct interest *mine)
{
	const struct interest *i;

	LIST_FOREACH(i, &interests, entry)
		if (i->arg != mine->arg && i->watch == mine->watch)
			return true;
	return false;
}

void
notify_remove(const void *arg)
{
	struct interest *i, *next;

	LIST_FOREACH(i, &interests, entry)
		if (i->arg == arg && !wanted_by_another(i))
			inotify_rm_watch(inotify, i->watch);

	LIST_FOREACH_SAFE(i, &interests, entry, next)
		if (i->arg == arg) {
			LIST_REMOVE(i, entry);
			free(i);
		}
}
