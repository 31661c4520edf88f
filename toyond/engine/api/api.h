/* The one table of operations, for the web and for toyonctl alike. */

#ifndef ENGINE_API_H
#define ENGINE_API_H

#include "toyond/engine/task.h"

struct api_call {
	const struct operation *operation;
	step_fn *const *steps;
	struct worktree *worktree; /* that the path names, or NULL */
	json_t *args;		   /* for the caller to free */
};

/* Those that HTTP can use on a path, as Allow lists them.  The caller frees. */
char *api_methods(const char *path);

/*
 * Each returns 0, or an HTTP status and a message for the caller to free.
 * After both, args has only keys that the operation takes, each of its type.
 */
unsigned api_route(struct api_call *, const char *method, const char *path,
    char **why);
unsigned api_arguments(struct api_call *, const struct strv *query,
    const char *body, size_t len, char **why);

/* An argument of a task: NULL if it is absent or empty; false if absent. */
const char *api_text(const struct task *, const char *name);
bool api_flag(const struct task *, const char *name);
json_int_t api_number(const struct task *, const char *name, json_int_t usual);

#endif
