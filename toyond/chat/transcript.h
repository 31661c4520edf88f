/*
 * The transcript: one event a line, only ever added to.  A chat process is the
 * one writer of its file, so this module keeps one.
 */

#ifndef TOYOND_CHAT_TRANSCRIPT_H
#define TOYOND_CHAT_TRANSCRIPT_H

#include <stdint.h>

#include "lib/ipc/proto.h"
#include "lib/json.h"

/*
 * Takes a file open for reading and appending, and drops a torn last line.
 * Returns NULL, or a constant that says why nothing can be added to it.
 */
const char *transcript_open(int fd);

/*
 * Shows visit each event from the last backwards, until it returns false.
 * Reads no further than that.  Damaged lines are passed over.
 */
void transcript_walk_back(bool (*visit)(const json_t *, void *), void *arg);

/*
 * Adds an event with these fields, which it frees.  It is on the disk, with
 * all before it, when this returns.  Returns the event's seq, or -1
 * with errno set and the file as it was.
 */
json_int_t transcript_add(const char *type, json_t *fields);

/*
 * The same for what has happened, and cannot be refused; only a durable one is
 * synced.  If that fails, the event is held, and goes before any other. Returns
 * 0, or -1 with errno set.
 */
int transcript_keep(const char *type, json_t *fields, bool durable);

/* Tries again to write what is held.  Returns as transcript_keep does. */
int transcript_flush(void);

/* Bytes of whole lines. */
uint64_t transcript_size(void);

#endif
