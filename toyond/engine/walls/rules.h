/* What the user has allowed, for a project or for one worktree. */

#ifndef ENGINE_RULES_H
#define ENGINE_RULES_H

#include "lib/json.h"
#include "lib/terms/rule.h"

#define RULES_MAX 256 /* of one kind */

struct rules {
	struct strv of[RULE_KINDS];
};

/*
 * The one spelling of a value, which the caller frees.  If it cannot be a rule
 * of this kind, returns NULL and points *why at a constant.
 */
char *rule_clean(enum rule_kind, const char *value, const char **why);

json_t *rules_to_json(const struct rules *);
bool rules_from_json(struct rules *, const json_t *);
void rules_free(struct rules *);

#endif
