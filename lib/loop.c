/* The one event loop of a process. */

#include <stddef.h>

#include "lib/log.h"
#include "lib/loop.h"

static struct event_base *base;

struct event_base *
loop_base(void)
{
	if (base == NULL && (base = event_base_new()) == NULL)
		fatalx("cannot make an event loop");
	return base;
}

void
loop_renew(void)
{
	base = NULL;
	loop_base();
}

static struct event *
loop_event(int fd, short what, event_callback_fn callback, void *arg)
{
	struct event *event = event_new(loop_base(), fd, what, callback, arg);

	if (event == NULL || (what != 0 && event_add(event, NULL) == -1))
		fatalx("cannot wait for an event");
	return event;
}

struct event *
loop_watch(int fd, short what, event_callback_fn callback, void *arg)
{
	return loop_event(fd, (short)(what | EV_PERSIST), callback, arg);
}

static void
ignore(int fd, short what, void *arg)
{
}

bool
loop_can_watch(int fd)
{
	struct event *probe = loop_event(-1, 0, ignore, NULL);
	bool can = fd != -1 &&
	    event_assign(probe, base, fd, EV_READ, ignore, NULL) == 0 &&
	    event_add(probe, NULL) == 0;

	event_free(probe);
	return can;
}

void
loop_watch_if(bool wanted, struct event **event, int fd, short what,
    event_callback_fn fn, void *arg)
{
	if (!wanted)
		loop_free(event);
	else if (*event == NULL)
		*event = loop_watch(fd, what, fn, arg);
}

struct event *
loop_signal(int signal, event_callback_fn callback, void *arg)
{
	return loop_event(signal, EV_SIGNAL | EV_PERSIST, callback, arg);
}

struct event *
loop_timer(event_callback_fn callback, void *arg)
{
	return loop_event(-1, 0, callback, arg);
}

void
loop_after(struct event *timer, unsigned milliseconds)
{
	struct timeval delay = { milliseconds / 1000,
		(suseconds_t)(milliseconds % 1000) * 1000 };

	if (event_add(timer, &delay) == -1)
		fatalx("cannot set a timer");
}

void
loop_free(struct event **event)
{
	if (*event != NULL)
		event_free(*event);
	*event = NULL;
}

void
loop_run(void)
{
	event_base_loop(loop_base(), EVLOOP_NO_EXIT_ON_EMPTY);
	fatalx("the event loop failed");
}
