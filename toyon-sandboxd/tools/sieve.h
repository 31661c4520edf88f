/*
 * Taking the harmless settings out of a package manager's configuration.
 * Only what a rule names gets through.  Nothing here looks at the disk.
 */

#ifndef SANDBOXD_TOOLS_SIEVE_H
#define SANDBOXD_TOOLS_SIEVE_H

#include "lib/buf.h"
#include "lib/strv.h"

/* Stands in for a URL that cannot be understood, and so cannot be cleaned. */
#define SIEVE_NOWHERE "https://unreadable-registry.invalid/"

/* And for one whose path seems to hold a token. */
#define SIEVE_WITHHELD "https://registry-url-holds-a-token.invalid/"

enum sieve_syntax {
	SIEVE_LINES, /* key=value or key value */
	SIEVE_INI,
	SIEVE_TOML,
	SIEVE_YAML
};

enum sieve_kind {
	SIEVE_PLAIN,
	SIEVE_REGISTRY,	  /* URLs whose hosts are to be allowed */
	SIEVE_CERTIFICATE /* the path of a bundle that is to be shown */
};

/* Patterns for fnmatch(3), in any case.  A list ends with a NULL key. */
struct sieve_rule {
	const char *section; /* in YAML, the key at the top; "" for none */
	const char *key;
	enum sieve_kind kind;
};

/* What the settings that got through refer to. */
struct sieve_needs {
	struct strv hosts; /* clean host rules */
	struct strv certificates;
};

const struct sieve_rule *sieve_match(const struct sieve_rule *,
    const char *section, const char *key);

/* Adds a value to out, less the user, password and query of each URL in it. */
void sieve_value(struct buf *out, const char *value, enum sieve_kind,
    struct sieve_needs *);

/* Adds to out, in the same syntax, the settings that the rules let through. */
void sieve_file(struct buf *out, const char *text, enum sieve_syntax,
    const struct sieve_rule *, struct sieve_needs *);

#endif
