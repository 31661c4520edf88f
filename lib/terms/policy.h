/* The managed policy, as toyon-policyd tells it to the engine. */

#ifndef LIB_POLICY_H
#define LIB_POLICY_H

#include "lib/ipc/msg.h"
#include "lib/json.h"

enum policy_key {
	POLICY_AGENTS,
	POLICY_HOSTS,
	POLICY_AUTO_MODE,
	POLICY_PORT_80,
	POLICY_CUSTOM_AGENTS,
	POLICY_DEPLOY,
	POLICY_PLAN_SIGN_IN,
	POLICY_REMOTE,
	POLICY_UNSANDBOXED,
	POLICY_UPDATES,
	POLICY_KEYS
};

/* Every key allows all, or only what a list has: false is an empty list. */
struct policy_setting {
	char *file; /* that set it, or NULL */
	bool limited;
	struct strv only;
};

/* { 0 } allows everything. */
struct policy {
	char *fault; /* why all that it governs is off, or NULL */
	struct policy_setting of[POLICY_KEYS];
};

void policy_put(struct msg *, const struct policy *);
void policy_get(struct msg *, struct policy *);

/*
 * Adds what one file says, the stricter value winning.  Returns NULL, or what
 * is wrong with the file, which the caller frees.
 */
char *policy_add(struct policy *, const json_t *, const char *file);

/* Turns off all that a policy governs.  file is the one at fault, or NULL. */
void policy_close(struct policy *, const char *file, const char *fault);

/*
 * what is an agent's id for POLICY_AGENTS and POLICY_CUSTOM_AGENTS, a clean
 * host rule for POLICY_HOSTS, the name for POLICY_REMOTE, and otherwise NULL.
 * A host rule is allowed if some of what it opens is.
 */
bool policy_allows(const struct policy *, enum policy_key, const char *what);

/* NULL if it allows, or else why not, naming the file.  The caller frees. */
char *policy_forbids(const struct policy *, enum policy_key, const char *what);
char *policy_forbids_agent(const struct policy *, const char *id, bool custom);

/* Adds the rules that the policy leaves of one clean host rule. */
void policy_narrow_host(const struct policy *, const char *rule, struct strv *);

/* A new array of {key, value, file} by key, with "problem" if it is closed. */
json_t *policy_to_json(const struct policy *);

/* Leaves { 0 }. */
void policy_free(struct policy *);

#endif
