/* A row of the table of operations. */

#ifndef ENGINE_API_TABLE_H
#define ENGINE_API_TABLE_H

#include "toyond/engine/task.h"

enum kind {
	TEXT,
	FLAG,
	NUMBER,
	LIST
};

struct parameter {
	const char *name;
	enum kind kind;
	bool required;
};

struct operation {
	const char *method;
	/* :worktree is found; any other :name is an argument. */
	const char *path;
	step_fn *const *steps;
	struct parameter parameters[12];
};

#endif
