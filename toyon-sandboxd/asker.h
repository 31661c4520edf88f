/* Whoever waits for an answer: the engine or a job, which may have gone. */

#ifndef SANDBOXD_ASKER_H
#define SANDBOXD_ASKER_H

#include <sys/queue.h>

#include "lib/ipc/chan.h"

/* One life of a channel that requests come in on. */
struct line {
	LIST_ENTRY(line) entry;
	uint64_t serial;
	struct chan *chan; /* NULL while it is closed */
};

struct asker {
	uint64_t line;
	uint32_t id;
};

/* The line to the engine. */
extern struct line engine_line;

void line_open(struct line *, struct chan *);
void line_close(struct line *);

struct asker asker_of(const struct line *, const struct msg *request);

/* Gives the message the request's id, and sends or drops it. */
void asker_send(struct asker, struct msg *);

/* result may be NULL. */
void asker_done(struct asker, const char *result);
void asker_fail(struct asker, const char *, ...) PRINTF_LIKE(2, 3);

#endif
