/* Where the paths that a file tool names lead, as its sandbox sees them. */

#ifndef TOYOND_CHAT_TARGETS_H
#define TOYOND_CHAT_TARGETS_H

#include <sys/queue.h>

#include "lib/strv.h"
#include "toyond/chat/permit.h"

struct targets {
	TAILQ_ENTRY(targets) entry;
	struct permit_target *list;
	struct strv paths; /* which the list points into */

	bool waiting;
	size_t resolved;
	void (*done)(void *arg);
	void *arg;
};

/* Takes a DOOR_FILES.  Relative paths start at folder, which must last. */
void targets_open(int fd, const char *folder);
void targets_close(void);

/* The end of the path that is under that folder, or else all of it. */
const char *targets_relative(const char *path);

/*
 * Fills a { 0 } for one path or more, and calls done, soon or at once.  Some
 * may stay unresolved.
 */
void targets_resolve(struct targets *, const struct strv *paths,
    void (*done)(void *), void *arg);

/* If done has not been called, it will not be. */
void targets_free(struct targets *);

#endif
