/* One sandbox of a site, from its launch to its end, and the doors into it. */

#ifndef SANDBOXD_SANDBOX_H
#define SANDBOXD_SANDBOX_H

#include "toyon-sandboxd/asker.h"

struct site;
struct knock;

struct sandbox {
	struct site *site;
	enum sandbox_kind kind;

	struct spawn *process; /* NULL unless it exists */
	struct chan *worker;
	bool ready;
	bool first;	/* the site had no other when it was launched */
	bool dismissed; /* by us, so its end is no failure */

	TAILQ_HEAD(, knock) knocks; /* doors that wait for it */
	uint32_t doors;		    /* that the worker has been given */
};

void sandbox_init(struct sandbox *, struct site *, enum sandbox_kind);

/*
 * Takes the socket, and answers once the worker has it.  If report_stale is
 * set, the answer says whether the worktree's refs need exchanging.
 */
void sandbox_knock(struct sandbox *, struct asker, enum door_kind,
    const struct strv *env, int sock, bool report_stale);

/* Launches it or hands it the doors that wait, if the network allows. */
void sandbox_advance(struct sandbox *);

/* Fails the doors that wait. */
void sandbox_refuse(struct sandbox *, const char *why);

/* stop lets its processes clean up; kill does not. */
void sandbox_stop(struct sandbox *);
void sandbox_kill(struct sandbox *);

bool sandbox_wanted(const struct sandbox *);
bool sandbox_exists(const struct sandbox *);
bool sandbox_stopping(const struct sandbox *);

#endif
