/* The dispatcher's side of a job. */

#ifndef SANDBOXD_RUNNER_H
#define SANDBOXD_RUNNER_H

#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/site.h"

/* Forks the job, serves its requests, and passes on what it reports. */
void runner_start(struct site *, const struct job *, const struct strv *args,
    struct asker);

/* Ends the lasting job that this asker waits for; with NULL, each of them. */
void runner_end(const struct asker *);

#endif
