/* The part of the plan that macOS has its own way with. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/plan.h"

/* The launcher has applied the profile already. */
void
plan_restrict(void)
{
}

/* A rule goes by path, and is not lost when a file is replaced. */
void
plan_watch(void)
{
}

/* Seatbelt answers EPERM, where a file's own mode gives EACCES. */
bool
plan_kernel_refuses(const char *path)
{
	char *at = xstrdup(path);
	int result;

	while ((result = access(at, W_OK)) == -1 && errno == ENOENT &&
	    strcmp(at, "/") != 0) {
		char *above = path_parent(at);

		free(at);
		at = above;
	}
	result = result == -1 && errno == EPERM;
	free(at);
	return result;
}
