/*
 * What the engine knows of the machine but cannot read for itself: the managed
 * policy, agents.json, the adapters and the registries.  It asks again before
 * each use that matters, so a changed file needs no restart and no watching.
 */

#ifndef ENGINE_SURVEY_H
#define ENGINE_SURVEY_H

#include "toyond/agents/catalog.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/task.h"

struct survey {
	bool taken;
	struct catalog catalog; /* from the last agents.json that was sound */
	char *catalog_fault;	/* what is wrong with today's, or NULL */
	struct strv mirrors;
	struct strv withheld; /* public registries that are not to be open */
	struct strv logins;   /* the agents that have saved one */
	struct strv adapters; /* ID=PACKAGES */
};

extern struct survey survey;

step_fn survey_begin, survey_begin_if_asleep, survey_finish;

/*
 * Steps that update it; the second lot only the policy, for one that is awake.
 */
#define SURVEY survey_begin, survey_finish
#define SURVEY_IF_ASLEEP MANAGED, survey_begin_if_asleep, survey_finish

/* The agent, if it may run.  If NULL, the caller frees *why. */
const struct agent *survey_agent(const char *id, char **why);

bool survey_installed(const struct agent *);

/* Whether it has a key or a login, good or not.  A custom one needs neither. */
bool survey_signed_in(const struct agent *);

#endif
