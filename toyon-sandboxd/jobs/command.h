/* Running a program from a job, outside or in a sandbox, and waiting for it. */

#ifndef SANDBOXD_JOBS_COMMAND_H
#define SANDBOXD_JOBS_COMMAND_H

#include <stdbool.h>

#include "lib/buf.h"
#include "lib/ipc/proto.h"

struct command {
	const char *const *argv;
	const char *const *env; /* NAME=value to add; may be NULL */
	const char *folder;	/* NULL for /, or for the sandbox's own */

	bool inside;
	enum sandbox_kind sandbox;
	int seconds; /* more than this fails the job; 0 for no limit */

	const struct buf *input; /* or else... */
	int input_fd;		 /* ...this, unless it is 0; or else nothing */
	int output_fd;		 /* takes the place of out, unless it is 0 */
	void (*on_line)(const char *); /* sees each line of both outputs */
	void (*on_pulse)(void); /* at output; with no limit, each second */

	/* For a server. */
	void (*on_output)(const char *, size_t); /* in place of out and err */
	int end_fd; /* unless 0: once it is readable, the command is ended */

	struct buf out; /* more than COMMAND_OUTPUT_MAX fails the job */
	struct buf err; /* the last few kilobytes, trimmed */
};

#define COMMAND_OUTPUT_MAX (256 * MB)

/* Returns the exit code.  Fails the job if there is no sandbox to run it in. */
int command_run(struct command *);

/*
 * The same in two halves, so that others can run in between.  Only the second
 * gives it input, takes its output and counts its seconds.
 */
struct running *command_start(struct command *);
int command_finish(struct running *);

/* Frees out and err. */
void command_free(struct command *);

#endif
