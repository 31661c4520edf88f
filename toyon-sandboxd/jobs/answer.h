/* A job's answer as JSON in a file, which the engine passes on unread. */

#ifndef SANDBOXD_JOBS_ANSWER_H
#define SANDBOXD_JOBS_ANSWER_H

#include "lib/json.h"

/* job_done, with the file made on the disk that holds folder. */
_Noreturn void answer_json(const char *folder, const json_t *,
    const char *const *results);

/* A string from any bytes, cut at ANSWER_LINE_MAX.  Sets *cut if it was. */
json_t *answer_line(const char *, size_t len, bool *cut);

#define ANSWER_LINE_MAX 2000

#endif
