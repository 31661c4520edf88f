/* The managed policy, as toyon-policyd tells it to the engine. */

#ifndef LIB_POLICY_H
#define LIB_POLICY_H

#include "lib/msg.h"

/* { 0 } allows everything. */
struct policy {
	char *file;  /* that it came from, or NULL if there is none */
	char *fault; /* why all that it governs is off, or NULL */

	bool no_custom_agents;
	bool limits_agents; /* to those in the list, which may be empty */
	struct strv agents;
};

void policy_put(struct msg *, const struct policy *);
void policy_get(struct msg *, struct policy *);

/* Turns off all that a policy governs, for this reason. */
void policy_close(struct policy *, const char *fault);

/* NULL if the agent may run, or else why not, which the caller frees. */
char *policy_forbids_agent(const struct policy *, const char *id, bool custom);

/* Leaves { 0 }. */
void policy_free(struct policy *);

#endif
