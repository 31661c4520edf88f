/* The paths at the top of a worktree that configure agents. */

#include <string.h>

#include "lib/path.h"
#include "toyon-sandboxd/walls/protected.h"

const char *const protected_files[] = { ".mcp.json", "opencode.json",
	"opencode.jsonc", NULL };

const char *const protected_folders[] = { ".claude", ".codex", ".opencode",
	NULL };

const char *const protected_exceptions[] = { "skills", "commands", "prompts",
	NULL };

/* The rest of path after whichever of names it starts with, or NULL. */
static const char *
after(const char *path, const char *const *names)
{
	for (; *names != NULL; names++)
		if (path_within(path, *names))
			return path + strlen(*names);
	return NULL;
}

bool
protected_path(const char *path)
{
	const char *rest = after(path, protected_folders);

	if (rest == NULL)
		return after(path, protected_files) != NULL;
	if (*rest == '\0')
		return true;

	/* What is in an exception is free, but its own name is not. */
	rest = after(rest + 1, protected_exceptions);
	return rest == NULL || *rest == '\0';
}
