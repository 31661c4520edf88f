/*
 * The half of confinement that filters system calls.  Use lib/system/confine.h.
 */

#ifndef LIB_CONFINE_CALLS_H
#define LIB_CONFINE_CALLS_H

enum promise {
	PROMISE_STDIO = 1 << 0,
	PROMISE_RPATH = 1 << 1,
	PROMISE_WPATH = 1 << 2,
	PROMISE_ACCEPT = 1 << 3,
	PROMISE_INET = 1 << 4,
	PROMISE_LISTEN = 1 << 5
};

/* Has the kernel refuse what none of these promises covers.  Fatal if not. */
void confine_calls(unsigned promises);

#endif
