/* The parts of the doctor job.  Rows are its results: name, verdict, detail. */

#ifndef SANDBOXD_JOBS_DOCTOR_H
#define SANDBOXD_JOBS_DOCTOR_H

#include "toyon-sandboxd/jobs/job.h"

void doctor_row(struct strv *rows, const char *name, bool ok, const char *, ...)
    PRINTF_LIKE(4, 5);

/* Adds a row for a process of the daemon: what confines it. */
void doctor_process(struct strv *rows, const char *name, const char *pid,
    const char *level);

/* Adds rows that say what bounds a sandbox's processes and memory here. */
void doctor_bounds(struct strv *rows);

struct wall {
	const char *name;
	const char *promise;
	const char *const *allowed; /* for toyon-probe: verb, object, verb... */
	const char *const *refused;
};

/* Adds a row for a wall, once it has been tried from both sandboxes. */
void doctor_try(struct strv *rows, struct wall);

/* The same for those that are peculiar to the system. */
void doctor_try_system(struct strv *rows);

/* The decoy in the user's home; the rest are in TOYON_HOME.  Caller frees. */
char *doctor_home_decoy(const struct spec *);

/* Makes the repository that the spec names. */
job_fn doctor_make_repository;

/* Tries each wall of the spec's worktree.  The results are rows. */
job_fn doctor_try_walls;

#endif
