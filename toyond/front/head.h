/* The head of an HTTP request or response, once parsed. */

#ifndef FRONT_HEAD_H
#define FRONT_HEAD_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/buf.h"
#include "lib/strv.h"

#define HEAD_MAX (32 * KB)

enum framing {
	FRAMING_UNSTATED, /* a request has no body; a response's ends at EOF */
	FRAMING_LENGTH,
	FRAMING_CHUNKED
};

/* { 0 } is an empty one. */
struct head {
	const char *method; /* NULL in a response */
	unsigned status;    /* 0 in a request */
	struct buf target;  /* in a response, the reason */
	unsigned major, minor;
	struct strv fields; /* name, value, name, value, ... */

	enum framing framing;
	uint64_t length;
	bool keep_alive;
	bool upgrade; /* its Upgrade field is to be passed on */
	bool ragged;  /* a line is folded, or ends in something but CR LF */
};

/* Whether two names are the same, in any case. */
bool head_same(const char *, const char *);

/* How many fields have that name, in any case. */
size_t head_count(const struct head *, const char *name);

/* The value of the first of them, or NULL.  The head keeps it. */
const char *head_get(const struct head *, const char *name);

/* Whether that value is this one, in any case. */
bool head_is(const struct head *, const char *name, const char *value);

/* Adds the members of the list that all the fields of that name make up. */
void head_list(const struct head *, const char *name, struct strv *);

/* Whether that list has this member, in any case. */
bool head_lists(const struct head *, const char *name, const char *member);

void head_add(struct head *, const char *name, const char *value);

/* Removes each field of that name, or each that the function picks. */
void head_remove(struct head *, const char *name);
void head_remove_if(struct head *,
    bool (*unwanted)(const char *name, const char *value));

/* Removes the fields that Connection names, but for Host and Upgrade. */
void head_remove_options(struct head *);

/* Adds a Date, unless it has one. */
void head_add_date(struct head *);

/* Cuts a target that is a whole URL down to its path, if Host agrees. */
void head_shorten_target(struct head *);

/* Whether every parser would read its fields and its body's end as we do. */
bool head_is_plain(const struct head *);

/*
 * Adds the head's text for the next hop.  The fields about the last one are
 * left out, and the framing is stated anew from what was parsed.
 */
void head_write(const struct head *, bool closing, struct buf *);

/* Leaves an empty head. */
void head_free(struct head *);

#endif
