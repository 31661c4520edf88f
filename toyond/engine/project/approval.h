/* The settings card, and what the user last said to it. */

#ifndef ENGINE_APPROVAL_H
#define ENGINE_APPROVAL_H

#include "toyond/engine/project/offer.h"

struct approval {
	json_t *offer; /* the last that was answered, or NULL */
	bool declined;
	struct strv tokens; /* as in a spec */

	/* All that were ever approved, since old worktrees have old ones. */
	struct strv hooks;
};

/* For the project's record.  Loading fills the project's settings in. */
void approval_load(struct project *, const json_t *);
json_t *approval_to_json(const struct project *);

/* The offer that is in force, which the project keeps, or NULL. */
json_t *approval_given(const struct project *);

/* Whether the project's first card is open, which holds its worktrees up. */
bool approval_awaited(const struct project *);

/*
 * Steps, after OFFER, that raise the card if the offer is new.  The second also
 * obeys the flags "approve" and "again", which asks anew after a decline.  It
 * leaves the text of what it approves in the argument "approved".
 */
step_fn approval_review, approval_at_open;

/* A step, after those: applies changed settings to what is running. */
step_fn approval_enforce;

/* Steps, after SURVEY, that read the settings of the task's project again. */
#define SETTINGS_REVIEW OFFER, approval_review, approval_enforce

/* The same with nobody waiting, as after a land.  Mistakes go in the log. */
void approval_review_soon(struct project *);

extern step_fn *const approval_answer[];

#endif
