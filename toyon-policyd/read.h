/* Reading the managed policy from its files. */

#ifndef TOYON_POLICYD_READ_H
#define TOYON_POLICYD_READ_H

#include "lib/terms/policy.h"

#define SOURCES_MAX 3

struct source {
	const char *folder;
	const char *name;

	/* As json_load_written. */
	json_t *(*parse)(const char *text, size_t len, const char *name,
	    char **error);
};

/* This system's, ending in one with no folder.  Call it before confinement. */
const struct source *sources_find(void);

/*
 * Fills in a policy, which the caller frees.  With no file it allows all; with
 * one that cannot be read, parsed or trusted it allows nothing.
 */
void read_policy(const struct source *, struct policy *);

#endif
