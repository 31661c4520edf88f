/* Summing up a worktree's changes, and choosing which to show. */

#include <limits.h>

#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/changes.h"
#include "toyonctl/print.h"

char *
changes_summary(const json_t *worktree)
{
	const json_t *changes = json_object_get(worktree, "changes");
	long long files = json_get_integer(changes, "files");

	if (json_get_flag(worktree, "conflict"))
		return xstrdup("CONFLICT");
	if (files == 0)
		return xstrdup("");
	return xasprintf("%lld file%s +%lld -%lld", files,
	    files == 1 ? "" : "s", json_get_integer(changes, "added"),
	    json_get_integer(changes, "removed"));
}

const char *
changes_check_state(const json_t *worktree)
{
	return print_field(json_object_get(worktree, "check"), "state");
}

void
changes_choose(const struct args *args, struct request *request)
{
	if (args->opt[OPT_TURN] != NULL)
		api_set_number(request, "turn",
		    args_number(args, OPT_TURN, 1, INT_MAX, 0));
	api_set(request, "of", args->opt[OPT_OF]);
}
