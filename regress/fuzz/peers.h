/*
 * Playing the other processes, in the loop of the one that is fuzzed.  That one
 * starts as it really does, but for its walls; and its timers fire only when a
 * script says so.
 */

#ifndef FUZZ_PEERS_H
#define FUZZ_PEERS_H

#include "lib/ipc/chan.h"
#include "regress/fuzz/fuzz.h"

struct peer {
	void (*hear)(struct peer *, struct msg *); /* may be NULL */
	struct chan *chan; /* NULL once the product has hung up */
	uint32_t asked;	   /* the last id other than 0 that it heard */
};

/* Runs a process's main until that would wait; the second, as its parent. */
void peer_run(void (*main)(void));
void peer_start(void (*main)(void), struct peer *parent);

/* Takes the socket; or makes one, and returns its other end. */
void peer_take(struct peer *, int sock);
int peer_connect(struct peer *);

/* A socket (f), pipe (p) or file (F) that holds the text, or a folder (d). */
int peer_descriptor(char kind, const char *text);

/*
 * Reads "TYPE ID<tab>FIELD<tab>...", with TYPE as after MSG_ and an ID of ? for
 * the last one asked.  A field is u and a u32, U and a u64, s and a string, or
 * a descriptor's kind and text.
 */
struct msg peer_message(char *line, uint32_t asked);

/* Sends such a message. */
void peer_say(struct peer *, char *line);
void peer_sayf(struct peer *, const char *, ...) PRINTF_LIKE(2, 3);

/* Runs the loop until nothing is left to do. */
void peer_settle(void);

/* Fires the timer that is due first. */
void peer_pass_time(void);

/* Adds all that has come to a socket.  Returns false at its end. */
bool peer_drain(int sock, struct buf *);

#endif
