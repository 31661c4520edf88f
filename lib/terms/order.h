/*
 * A landing is two jobs.  The first (git/land/land.c) makes a commit and checks
 * it, and changes nothing of the user's.  The engine stores the order that it
 * gives, and the second (git/land/publish.c) carries that out, as often as it
 * is cut short.
 */

#ifndef LIB_ORDER_H
#define LIB_ORDER_H

/* The strings of an order. */
enum order {
	ORDER_ROUTE,
	ORDER_WORK,
	ORDER_HEAD, /* what was checked, and is to be published */
	ORDER_FROM, /* where the base was */
	ORDER_SEEN, /* where the remote's ref was */
	ORDER_MESSAGE,
	ORDER_COUNT
};

#endif
