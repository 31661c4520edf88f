/* A second reading of HTTP/1.1, as strict as RFC 9112 lets a recipient be. */

#ifndef FUZZ_HTTP_H
#define FUZZ_HTTP_H

#include "regress/fuzz/fuzz.h"
#include "toyond/front/gate.h"

struct http {
	struct buf start;   /* the first line */
	struct strv fields; /* name in lower case, value, name, value, ... */
	struct buf body;    /* out of its chunks */
};

enum http_kind {
	HTTP_ASKS,
	HTTP_ANSWERS,
	HTTP_ANSWERS_BARE /* with no body, whatever its head says */
};

/*
 * Takes one message from the front.  Returns false if that is cut short; if it
 * is malformed, that is a finding.  Free it in either case.
 */
bool http_take(struct bytes *, enum http_kind, struct http *);
void http_free(struct http *);

/* How many such fields there are, and the last one's value or "". */
size_t http_count(const struct http *, const char *name);
const char *http_get(const struct http *, const char *name);

/* Ensures that a dev server may be shown this request. */
void http_ensure_local(const struct http *);

/* A gate with box.test as its remote name, in the form of that number. */
struct gate_config http_gate(unsigned form);

/* Adds the bytes, with a good cookie in place of $PASS and of $MARK. */
void http_add_cookies(struct buf *, struct bytes, const struct gate_config *);

#endif
