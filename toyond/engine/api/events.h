/*
 * The stream /events.  Nobody reports what changed in a worktree: shortly after
 * any is stored, or any step runs that is not merely a client's reading, each
 * is compared with what was last said of it.  With no stream open, nothing is
 * done.
 */

#ifndef ENGINE_EVENTS_H
#define ENGINE_EVENTS_H

#include "toyond/engine/task.h"

/* What is kept of each worktree. */
struct told {
	unsigned char digest[16]; /* of its JSON */
	bool stored;		  /* since then */
};

/* Something may have changed: anything; that worktree; the open cards. */
void events_look(void);
void events_stored(struct worktree *);
void events_cards(void);

void events_removed(const struct worktree *);

/* Has clients ask again about a topic of toyon-api(7).  It may be of none. */
void events_stale(const char *topic, const struct worktree *);

/* The same for each of a project's worktrees. */
void events_stale_in(const char *topic, const struct project *);

bool events_are_read(void);

#endif
