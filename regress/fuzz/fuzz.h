/* What the fuzz targets share.  They are one program; FUZZ_TARGET picks. */

#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/strv.h"

/* A NUL follows the bytes, which the target may change. */
typedef void fuzz_fn(char *data, size_t len);

void fuzz_register(const char *name, fuzz_fn *, bool forked);

#define FUZZ_DEFINE(name, forked)                                 \
	static fuzz_fn fuzz_##name;                               \
	__attribute__((constructor)) static void add_##name(void) \
	{                                                         \
		fuzz_register(#name, fuzz_##name, forked);        \
	}                                                         \
	static void fuzz_##name(char *data, size_t len)

#define FUZZ(name) FUZZ_DEFINE(name, false)

/*
 * For code that keeps state or exits: each input gets a process of its own,
 * and an empty TOYON_HOME.  To exit is a finding unless fuzz_may_exit is set.
 */
#define FUZZ_FORKED(name) FUZZ_DEFINE(name, true)
extern bool fuzz_may_exit;

_Noreturn void fuzz_fail(const char *file, int line, const char *claim);
#define ENSURE(claim) \
	((claim) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #claim))

/* Cuts off and returns what comes before the mark, or else all; then "". */
char *fuzz_cut(char **text, const char *mark);

/* The same for bytes, which it leaves as they are. */
struct bytes {
	const char *at;
	size_t len;
};
struct bytes fuzz_cut_bytes(struct bytes *, const char *mark);

/* Takes a byte from the front, or gives 0. */
unsigned fuzz_byte(struct bytes *);

/* Whether it is UTF-8, by jansson's reading. */
bool fuzz_is_utf8(const char *, size_t len);

/* The same, with no control or change of direction but those listed. */
bool fuzz_is_harmless(const char *, size_t len, const char *but);

/* Ensures that each is a host rule in its one spelling. */
void fuzz_ensure_rules(const struct strv *);

#endif
