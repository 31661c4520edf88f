/* The paths that differ between two commits or trees. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/strv.h"
#include "lib/terms/findings.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/protected.h"

struct change *
changes_parse(const char *head, const char *path)
{
	struct change *change = xcalloc(1, sizeof(*change));
	struct strv words = { 0 };

	strv_split(&words, head, ": ");
	if (words.n != 5 || path == NULL)
		job_fail("cannot understand git diff-tree's \"%.80s\"", head);

	change->path = path;
	change->from.mode = (unsigned)strtoul(words.v[0], NULL, 8);
	change->to.mode = (unsigned)strtoul(words.v[1], NULL, 8);
	change->from.id = words.v[2];
	change->to.id = words.v[3];
	return change;
}

struct change *
changes_between(const struct git *git, const char *from, const char *to)
{
	struct buf out = git_pipe(git, NULL, "diff-tree", "-r", "-z",
	    "--no-renames", "--ignore-submodules=none",
	    *from != '\0' ? from : git_empty_tree(git),
	    *to != '\0' ? to : git_empty_tree(git), "--", NULL);
	struct change *first = NULL, **end = &first;
	const char *head;

	for (size_t at = 0; (head = git_field(&out, &at)) != NULL;) {
		*end = changes_parse(head, git_field(&out, &at));
		end = &(*end)->next;
	}
	return first;
}

void
changes_stage(const struct git *git, const struct change *changes)
{
	struct buf input = { 0 };

	for (const struct change *c = changes; c != NULL; c = c->next) {
		buf_addf(&input, "%o %s\t", c->to.mode, c->to.id);
		buf_add(&input, c->path, strlen(c->path) + 1);
	}
	if (input.len > 0)
		git_pipe(git, &input, "update-index", "-z", "--index-info",
		    NULL);
}

static bool
configures(const char *path)
{
	const char *slash = strchr(path, '/');

	if (text_is_among(path, SETTINGS_SHARED) ||
	    text_is_among(path, SETTINGS_LOCAL) ||
	    strcmp(path, SETTINGS_FOLDER) == 0)
		return true;
	return protected_path(path) || (slash != NULL && configures(slash + 1));
}

bool
changes_configure(const struct change *change)
{
	/* Someone will check it out where case makes no difference. */
	char *lower = xstrdup(change->path);
	bool found;

	for (char *at = lower; *at != '\0'; at++)
		*at = (char)tolower((unsigned char)*at);
	found = configures(lower);
	free(lower);
	return found;
}
