/* What a user may have moved or deleted by hand, and what to tell them. */

#ifndef SANDBOXD_GIT_INTACT_H
#define SANDBOXD_GIT_INTACT_H

#include "lib/terms/spec.h"

/* Each includes those before it. */
enum need {
	NEED_NOTHING,
	NEED_PROJECT,
	NEED_FOLDERS, /* that a sandbox stands on */
	NEED_ALL
};

/* NULL, or what has gone and how to mend that.  The caller frees. */
char *intact_fault(const struct spec *, enum need);

/* The same for a project that is known to have gone. */
char *intact_project_gone(const char *root);

/* Fails the job if it lacks what it needs, and follows what has moved. */
void intact_require(const char *job, const struct spec *,
    const struct strv *args);

#endif
