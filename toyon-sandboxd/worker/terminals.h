/* Terminals that go on, and keep what was shown, with nobody attached. */

#ifndef SANDBOXD_WORKER_TERMINALS_H
#define SANDBOXD_WORKER_TERMINALS_H

#include <sys/queue.h>
#include <sys/types.h>

#include <stdint.h>

#include "lib/buf.h"
#include "lib/ipc/door.h"

#define TERMINALS_MAX 16

struct terminal {
	TAILQ_ENTRY(terminal) entry;
	uint32_t number;
	unsigned rows, columns;
	pid_t pid;
	int code; /* -1 until the shell has exited */

	int master;
	struct event *readable, *writable;
	struct buf keys; /* that the terminal has yet to take */

	struct buf scrollback;
	uint64_t written; /* in all, which is where the scrollback ends */
	LIST_HEAD(, viewer) viewers;
	unsigned viewer_count;
};

/* Oldest first. */
TAILQ_HEAD(terminal_list, terminal);
extern struct terminal_list terminals;

/*
 * changed is called when one has more output, has exited, or has been closed.
 */
void terminals_init(void (*changed)(void));

/*
 * NULL with errno set on failure; EMFILE means that TERMINALS_MAX are in use.
 */
struct terminal *terminals_open(const struct door_run *);
struct terminal *terminals_find(uint32_t number);

void terminals_resize(struct terminal *, unsigned rows, unsigned columns);

/* False, and nothing is typed, if too much is waiting already. */
bool terminals_type(struct terminal *, const char *, size_t len);

/*
 * A socket that gives the scrollback and all that follows, and takes keys.  One
 * who reads too slowly misses what has left the scrollback.  If counted, a
 * line of JSON comes first, with the scrollback's length.  -1 on failure.
 */
int terminals_attach(struct terminal *, bool counted);

/* What there is from *offset on, which is moved to within the scrollback. */
const char *terminals_output(const struct terminal *, uint64_t *offset,
    size_t *len);

/* Hangs up and frees it. */
void terminals_close(struct terminal *);

/* Call for each process that was reaped, with its status from waitpid. */
void terminals_reaped(pid_t, int status);

#endif
