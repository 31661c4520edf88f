/* For LD_PRELOAD: makes a timer of two hours run out in three seconds. */

#include <sys/time.h>

#include <dlfcn.h>
#include <stddef.h>

struct event;

int event_add(struct event *, const struct timeval *);

int
event_add(struct event *event, const struct timeval *delay)
{
	static const struct timeval shortened = { 3, 0 };
	int (*real)(struct event *, const struct timeval *) = dlsym(RTLD_NEXT,
	    "event_add");

	if (delay != NULL && delay->tv_sec == (time_t)2 * 60 * 60)
		delay = &shortened;
	return real(event, delay);
}
