/* Reading the managed policy from its file. */

#ifndef TOYON_POLICYD_READ_H
#define TOYON_POLICYD_READ_H

#include "lib/policy.h"

#define POLICY_FOLDER "/etc/toyon"
#define POLICY_FILE POLICY_FOLDER "/policy.json"

/*
 * Fills in a policy, which the caller frees.  With no file it allows all; with
 * one that cannot be read, parsed or trusted it allows nothing.
 */
void read_policy(struct policy *);

#endif
