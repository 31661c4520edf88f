/* Reading and writing git's config. */

#ifndef SANDBOXD_GIT_CONFIG_H
#define SANDBOXD_GIT_CONFIG_H

#include "toyon-sandboxd/git/git.h"

struct setting {
	const char *scope; /* "global", "local", "worktree" and so on */
	const char *key;   /* section and name are in lower case */
	const char *value;
	struct setting *next;
};

/* All that the config files say, in order: the last of a key counts. */
struct setting *config_read(const struct git *);

/* The value that counts, or NULL. */
const char *config_get(const struct setting *, const char *key);

/* Whether a key matches one of the shell patterns, which end in NULL. */
bool config_matches(const char *key, const char *const *patterns);

/* Adds a setting to the text of a config file. */
void config_add(struct buf *, const char *key, const char *value);

#endif
