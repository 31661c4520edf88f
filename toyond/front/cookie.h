/*
 * Toyon's cookies, which exist under the remote name only.  The pass opens
 * previews.  A port's mark says which preview this browser last entered there.
 * Both are signed with the token's hash, so they outlast a restart and do not
 * outlast the token.
 */

#ifndef FRONT_COOKIE_H
#define FRONT_COOKIE_H

#include "toyond/front/gate.h"

/* Values for Set-Cookie.  The caller frees. */
char *cookie_new_pass(const struct gate_config *);
char *cookie_new_mark(const struct gate_config *, unsigned port);

/* Whether any of a request's cookies is a good one: a script can add others. */
bool cookie_has_pass(const struct gate_config *, const struct head *);
bool cookie_has_mark(const struct gate_config *, const struct head *,
    unsigned port);

/* Removes all that is named like them, from Cookie and Set-Cookie alike. */
void cookie_strip(struct head *);

#endif
