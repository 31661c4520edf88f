/*
 * Requests to the daemon, over the control socket.  The first one starts the
 * daemon if need be.  Progress goes to standard error.  Failure is fatal.
 */

#ifndef TOYONCTL_API_H
#define TOYONCTL_API_H

#include "lib/ipc/msg.h"
#include "lib/json.h"
#include "toyonctl/args.h"

struct request {
	const char *method;
	const char *collection; /* "worktrees" */
	const char *id;	    /* of one in it, as the user typed it, or NULL */
	const char *action; /* on that one, or NULL */
	json_t *body;	    /* NULL, or a reference that the call takes */
};

/* A request about the worktree that a command's first operand names. */
struct request api_worktree(const struct args *, const char *method,
    const char *action);

/* Adds a string to the body, unless the value is NULL. */
void api_set(struct request *, const char *key, const char *value);

void api_set_number(struct request *, const char *key, long value);

/* Adds true to the body if the flag is set. */
void api_set_flag(struct request *, const char *key, bool flag);

/* Adds a path, made absolute.  NULL is the current folder. */
void api_set_path(struct request *, const char *key, const char *path);

/* Connects ahead of a request.  Returns NULL, or why not, to be freed. */
char *api_connect(void);

/* The answer.  The caller owns the reference. */
json_t *api_json(struct request);

/* Prints the answer: as it is for --json, or else by show, unless NULL. */
void api_report(const struct args *, struct request, void (*show)(json_t *));

/* Hands each line of the answer to take, with its newline.  Returns bytes. */
uint64_t api_lines(struct request,
    void (*take)(void *arg, const char *, size_t), void *arg);

/* Fills the file that comes with the answer.  The caller owns the answer. */
json_t *api_upload(struct request, const struct buf *);

/* The door that is the answer.  The caller closes it. */
int api_door(struct request);

/* The same, but a refusal gives -1 and *why, which the caller frees. */
int api_try_door(struct request, char **why);

/* The socket to the daemon, for seeing it close. */
int api_socket(void);

#endif
