/* What the user has allowed, for a project or for one worktree. */

#ifndef ENGINE_RULES_H
#define ENGINE_RULES_H

#include "lib/json.h"

#define RULES_MAX 256 /* of one kind */

enum rule_kind {
	RULE_HOST,
	RULE_MUTE, /* a host that stays refused, without a word */
	RULE_READ,
	RULE_WRITE,
	RULE_SOCKET,
	RULE_ENV,
	RULE_KINDS
};

struct rules {
	struct strv of[RULE_KINDS];
};

const char *rule_kind_name(enum rule_kind);

/* RULE_KINDS if there is no such kind. */
enum rule_kind rule_kind_find(const char *name);

bool rule_kind_is_path(enum rule_kind);

/*
 * The one spelling of a value, which the caller frees.  If it cannot be a rule
 * of this kind, returns NULL and points *why at a constant.
 */
char *rule_clean(enum rule_kind, const char *value, const char **why);

json_t *rules_to_json(const struct rules *);
bool rules_from_json(struct rules *, const json_t *);
void rules_free(struct rules *);

#endif
