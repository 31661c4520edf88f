/* Hearing from Linux's inotify in the loop. */

#include <stdalign.h>
#include <unistd.h>

#include "lib/cdefs.h"
#include "lib/loop.h"
#include "lib/system/changed.h"

static void
readable(int fd, short what, void *arg)
{
	alignas(struct inotify_event) char events[32 * KB];
	const struct inotify_event *event;
	ssize_t len = read(fd, events, sizeof(events));

	for (ssize_t at = 0; at < len;
	     at += (ssize_t)(sizeof(*event) + event->len)) {
		event = (const struct inotify_event *)(events + at);
		((changed_fn *)arg)(event);
	}
}

int
changed_open(changed_fn *tell)
{
	int inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);

	if (inotify != -1)
		loop_watch(inotify, EV_READ, readable, (void *)tell);
	return inotify;
}
