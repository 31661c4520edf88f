/* What the user's path rules may open. */

#ifndef SANDBOXD_WALLS_RULES_H
#define SANDBOXD_WALLS_RULES_H

#include "lib/terms/rule.h"
#include "toyon-sandboxd/walls/boundary.h"

/* Why no such rule may open a real path, as a constant; NULL if one may. */
const char *rules_refusal(const struct spec *, enum rule_kind, const char *);

/* Adds a row for each rule of the spec that may stand. */
void rules_add(struct boundary *);

/* Keeps the programs that Toyon runs read-only beneath a writable folder. */
void rules_guard_programs(struct boundary *);

/* Covers agents.json, if it is a link into a folder that is shown. */
void rules_guard_secrets(struct boundary *);

#endif
