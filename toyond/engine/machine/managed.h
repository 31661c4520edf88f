/*
 * The managed policy in force.  toyon-policyd says when it changes, and is
 * asked again before each use that matters.  Until it has spoken, and when it
 * stays silent, nothing is allowed.
 */

#ifndef ENGINE_MANAGED_H
#define ENGINE_MANAGED_H

#include "lib/terms/policy.h"
#include "toyond/engine/task.h"

extern struct policy managed;

void managed_init(void);

/* Takes the socket. */
void managed_meet_policyd(int sock);

/* Whether toyon-policyd has spoken or been given up on; a step that waits. */
bool managed_known(void);
step_fn managed_await_first;

/* Sends MSG_NET_LIMITS, once the policy is known. */
void managed_tell_egress(void);

/* Steps that bring it up to date, as SURVEY does too.  They clear the mark. */
step_fn managed_ask, managed_await;
#define MANAGED managed_ask, managed_await

/*
 * STEP_NEXT if policy_allows, or else fails the task with 403 and a refusal
 * that names the file.
 */
enum step managed_require(struct task *, enum policy_key, const char *what);

#endif
