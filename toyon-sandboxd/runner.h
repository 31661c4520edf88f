/* The dispatcher's side of a job. */

#ifndef SANDBOXD_RUNNER_H
#define SANDBOXD_RUNNER_H

#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/site.h"

/* Forks the job, serves its requests, and passes on what it reports. */
void runner_start(struct site *, const struct job *, const struct strv *args,
    struct asker);

/* Starts the job that clears the locks of a git that may have been killed. */
void runner_unlock(struct site *);

/*
 * Ends the lasting job that this asker waits for.  With NULL it ends every job
 * that could cross those of the next engine.
 */
void runner_end(const struct asker *);

#endif
