/* The one event loop of a process.  Failure here is fatal. */

#ifndef LIB_LOOP_H
#define LIB_LOOP_H

#include <event2/event.h>
#include <stdbool.h>

/* Made at the first call. */
struct event_base *loop_base(void);

/* For a forked child that has closed its descriptors: an empty loop. */
void loop_renew(void);

/* An event that waits already.  Free it with loop_free. */
struct event *loop_watch(int fd, short what, event_callback_fn, void *arg);
struct event *loop_signal(int signal, event_callback_fn, void *arg);

/* Makes *event such a one while it is wanted, and NULL while it is not. */
void loop_watch_if(bool wanted, struct event **, int fd, short what,
    event_callback_fn, void *arg);

/* Not -1, nor a file or a folder, which a worker may pass off as a stream. */
bool loop_can_watch(int fd);

/* A timer that waits for loop_after, which sets it or moves it. */
struct event *loop_timer(event_callback_fn, void *arg);
void loop_after(struct event *timer, unsigned milliseconds);

/* Frees *event unless it is NULL, and sets it to NULL. */
void loop_free(struct event **);

/* Runs until the process exits. */
_Noreturn void loop_run(void);

#endif
