/*
 * Being told when names come and go.  kqueue says only that a folder changed,
 * so its listing is compared with the last.
 */

#include <sys/event.h>
#include <sys/queue.h>
#include <sys/stat.h>

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/loop.h"
#include "lib/strv.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/notify.h"

/* A sandbox can fill a folder, and each comparison is quadratic. */
#define NAMES_MAX 2048

struct interest {
	LIST_ENTRY(interest) entry;
	char *folder;
	int fd;
	struct strv names; /* each is INODE/NAME */
	notify_fn *tell;
	void *arg;
};

const bool notify_sees_all = false;
const char notify_limits[] = "launchctl limit maxfiles";

static LIST_HEAD(, interest) interests;
static int queue = -1;

static struct strv
list(const char *folder)
{
	struct strv names = { 0 };
	DIR *dir = opendir(folder);
	const struct dirent *entry;

	if (dir == NULL)
		return names;
	while (names.n < NAMES_MAX && (entry = readdir(dir)) != NULL)
		strv_addf(&names, "%llu/%s", entry->d_ino, entry->d_name);
	closedir(dir);
	return names;
}

static void
tell_missing(const struct interest *i, const struct strv *these,
    const struct strv *from, bool created)
{
	STRV_FOREACH(name, these)
		if (!strv_has(from, name))
			i->tell(i->arg, strchr(name, '/') + 1, created);
}

static void
compare(struct interest *i)
{
	struct strv before = i->names;

	i->names = list(i->folder);
	if (before.n < NAMES_MAX && i->names.n < NAMES_MAX) {
		tell_missing(i, &before, &i->names, false);
		tell_missing(i, &i->names, &before, true);
	}
	strv_free(&before);
}

static void
forget(struct interest *i)
{
	LIST_REMOVE(i, entry);
	fd_close(&i->fd);
	strv_free(&i->names);
	free(i->folder);
	free(i);
}

static void
readable(int fd, short what, void *arg)
{
	static const struct timespec at_once;
	struct kevent event;

	if (kevent(fd, NULL, 0, &event, 1, &at_once) == 1)
		compare(event.udata);
}

/*
 * Takes the folder that is at the path now.  Closing the last ends its watch.
 */
static int
watch(struct interest *i)
{
	int fd = open(i->folder, O_EVTONLY | O_DIRECTORY | O_CLOEXEC);
	struct kevent change;

	EV_SET(&change, fd, EVFILT_VNODE, EV_ADD | EV_CLEAR, NOTE_WRITE, 0, i);
	if (fd == -1 || kevent(queue, &change, 1, NULL, 0, NULL) == -1) {
		fd_close(&fd);
		return -1;
	}
	fd_close(&i->fd);
	i->fd = fd;
	return 0;
}

static bool
is_still_there(const struct interest *i)
{
	struct stat held, now;

	return fstat(i->fd, &held) == 0 && stat(i->folder, &now) == 0 &&
	    held.st_ino == now.st_ino;
}

int
notify_add(const char *folder, notify_fn *tell, void *arg)
{
	struct interest *i;

	if (queue == -1) {
		if ((queue = kqueue()) == -1)
			return -1;
		loop_watch(queue, EV_READ, readable, NULL);
	}

	LIST_FOREACH(i, &interests, entry)
		if (i->tell == tell && i->arg == arg &&
		    strcmp(i->folder, folder) == 0)
			return is_still_there(i) ? 0 : watch(i);

	i = xcalloc(1, sizeof(*i));
	*i = (struct interest){
		.folder = xstrdup(folder), .fd = -1, .tell = tell, .arg = arg
	};
	LIST_INSERT_HEAD(&interests, i, entry);
	if (watch(i) == -1) {
		forget(i);
		return -1;
	}
	i->names = list(folder);
	return 0;
}

void
notify_remove(const void *arg)
{
	struct interest *i, *next;

	LIST_FOREACH_SAFE(i, &interests, entry, next)
		if (i->arg == arg)
			forget(i);
}
