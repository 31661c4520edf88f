/* What the operations that look at a worktree's work share. */

#ifndef ENGINE_QUERY_H
#define ENGINE_QUERY_H

#include "toyond/engine/task.h"

/*
 * Adds a job's two arguments for a range, from "turn", "of" or "range".
 * Returns false if it has failed the task.
 */
bool query_add_range(struct task *, struct strv *args);

/* Adds its two for a page, from "offset" and "limit". */
void query_add_page(const struct task *, struct strv *args, json_int_t most);

/* api_text, but "" for NULL. */
const char *query_text(const struct task *, const char *name);

/* Whether the text could be the id of one of git's objects, or its start. */
bool query_is_id(const char *);

/* sandboxd_job, which frees the arguments. */
enum step query_job(struct task *, const char *job, struct strv *args);

/* Steps that reply with the file that the last job gave. */
step_fn query_reply_json, query_reply_bytes;

#endif
