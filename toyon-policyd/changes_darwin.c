/* Being told by kqueue that a file of the policy may have changed. */

#include <sys/event.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "lib/loop.h"
#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-policyd/changes.h"

static void (*tell)(void);

static void
readable(int queue, short what, void *arg)
{
	struct kevent event;

	if (kevent(queue, NULL, 0, &event, 1, &(struct timespec){ 0 }) == 1)
		tell();
}

/* What is missing is seen to come by the watch on its folder. */
static bool
watch(int queue, const char *path)
{
	int fd = open(path, O_EVTONLY | O_NONBLOCK | O_CLOEXEC);
	struct kevent wish;

	if (fd == -1)
		return errno == ENOENT;
	EV_SET(&wish, fd, EVFILT_VNODE, EV_ADD | EV_CLEAR,
	    NOTE_WRITE | NOTE_ATTRIB | NOTE_DELETE | NOTE_RENAME, 0, NULL);
	return kevent(queue, &wish, 1, NULL, 0, NULL) == 0;
}

int
changes_watch(const struct source *s, void (*changed)(void))
{
	int queue = kqueue();
	bool fine = queue != -1;

	tell = changed;
	if (fine)
		loop_watch(queue, EV_READ, readable, NULL);
	for (; fine && s->folder != NULL; s++) {
		char *parent = xstrndup(s->folder,
		    (size_t)(path_name(s->folder) - s->folder));
		char *file = xasprintf("%s/%s", s->folder, s->name);

		fine = watch(queue, parent) && watch(queue, s->folder) &&
		    watch(queue, file);
		free(parent);
		free(file);
	}
	return fine ? 0 : -1;
}
