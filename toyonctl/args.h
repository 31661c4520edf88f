/* The command line.  Whatever is wrong with it ends in exit code 2. */

#ifndef TOYONCTL_ARGS_H
#define TOYONCTL_ARGS_H

#include "lib/strv.h"

#define EXIT_USAGE 2

enum opt {
	OPT_PROJECT,
	OPT_WORKTREE,
	OPT_AGENT,
	OPT_MODE,
	OPT_MODEL,
	OPT_EFFORT,
	OPT_START,
	OPT_ATTACH,
	OPT_STEER,
	OPT_TITLE,
	OPT_VARIANTS,
	OPT_FROM,
	OPT_CARRY,
	OPT_TURN,
	OPT_OF,
	OPT_YES,
	OPT_NO_BROWSER,
	OPT_ALL,
	OPT_AS_AGENT,
	OPT_NOW,
	OPT_FOLLOW,
	OPT_LINES,
	OPT_MESSAGE,
	OPT_COMMIT,
	OPT_ARCHIVE_REST,
	OPT_FIX,
	OPT_FORCE,
	OPT_TRUST,
	OPT_KEY,
	OPT_GATEWAY,
	OPT_PORTS,
	OPT_TAILSCALE,
	OPT_SECRETS,
	OPT_JSON,
	OPT_COUNT
};

#define WITH(name) (1ULL << OPT_##name)

struct opt_entry {
	const char *name;
	char letter;	   /* or 0 */
	const char *value; /* what the help calls it; NULL if it takes none */
	const char *help;
};

extern const struct opt_entry args_options[OPT_COUNT];

struct args {
	const struct cmd *cmd;
	const char *opt[OPT_COUNT]; /* NULL if absent; "" for a flag */
	struct strv operands;
	struct strv attached; /* each --attach */
	bool json;
	bool help; /* if set, the rest may be incomplete */
};

/* The words follow the program's name, and end in NULL. */
void args_parse(struct args *, char *const *words);

/* NULL if there are not that many. */
const char *args_operand(const struct args *, size_t index);

/* The option's value as a number from least to most, or usual if absent. */
long args_number(const struct args *, enum opt, long least, long most,
    long usual);

/* "toyonctl rm [--force] [--json] ID".  The caller frees. */
char *args_synopsis(const struct cmd *);

/* Says what is wrong, and how the command is used. */
_Noreturn void args_refuse(const struct args *, const char *, ...)
    PRINTF_LIKE(2, 3);

/* The same for a word that names no command. */
_Noreturn void args_refuse_command(const char *word);

#endif
