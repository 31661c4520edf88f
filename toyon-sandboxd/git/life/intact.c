/*
 * What a user may have moved or deleted by hand.  Git's answers about a place
 * that has gone would pass for an empty one's, so jobs look first.
 */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/life/intact.h"
#include "toyon-sandboxd/git/life/owner.h"
#include "toyon-sandboxd/git/life/relink.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"

/* All other jobs need all. */
static const struct {
	const char *job;
	enum need need;
} modest[] = {
	{ "abandon", NEED_NOTHING },
	{ "after-land", NEED_PROJECT },
	{ "create", NEED_PROJECT },
	{ "doctor", NEED_NOTHING },
	{ "hooks", NEED_PROJECT },
	{ "publish", NEED_PROJECT },
	{ "pull-request", NEED_PROJECT },
	{ "relink", NEED_PROJECT },
	{ "release", NEED_PROJECT },
	{ "repair", NEED_PROJECT },
	{ "restore", NEED_PROJECT },
	{ "server-log", NEED_NOTHING },
	{ "spare", NEED_PROJECT },
	{ "stage", NEED_PROJECT },
	{ "unlock", NEED_NOTHING },
};

/* Frees the path. */
static bool
is_gone(char *path)
{
	bool gone = look_type(path) == 0;

	free(path);
	return gone;
}

static bool
lacks(const struct spec *spec, const char *name)
{
	return is_gone(home_path("worktrees/%s/%s", spec->id, name));
}

char *
intact_project_gone(const char *root)
{
	return xasprintf("the repository at %s has gone.  If it was moved, "
			 "open it at its new place, and its worktrees follow; "
			 "if not, toyonctl close %s puts them away",
	    root, text_quoted(root));
}

static char *
worktree_fault(const struct spec *spec, const char *what, const char *name)
{
	return xasprintf("the worktree's %s %s/worktrees/%s/%s has gone.  Move "
			 "it back, or run toyonctl restore %s to make it again "
			 "from what was last saved; toyonctl rm --force %s "
			 "removes the worktree",
	    what, home_dir(), spec->id, name, spec->id, spec->id);
}

static char *
copy_fault(const struct spec *spec)
{
	char *home = *spec->branch != '\0' ? owner_other(spec) : NULL, *why;

	if (home == NULL)
		return NULL;
	why =
	    xasprintf("this TOYON_HOME is a copy, and the worktree belongs to "
		      "the one at %s.  Use it there, or move that away for the "
		      "copy to take its place; "
		      "toyonctl rm --force %s removes the copy alone",
		home, spec->id);
	free(home);
	return why;
}

char *
intact_fault(const struct spec *spec, enum need need)
{
	char *why;

	if (need == NEED_NOTHING || *spec->gitdir == '\0')
		return NULL;
	if (is_gone(xasprintf("%s/HEAD", spec->gitdir)) ||
	    is_gone(xstrdup(spec->root)))
		return intact_project_gone(spec->root);
	if ((why = copy_fault(spec)) != NULL)
		return why;

	if (need == NEED_PROJECT || *spec->branch == '\0' ||
	    !lacks(spec, "archived"))
		return NULL;
	if (lacks(spec, "files") || !lacks(spec, "refilling"))
		return worktree_fault(spec, "folder", "files");
	if (lacks(spec, need == NEED_ALL ? "git/HEAD" : "git") ||
	    !lacks(spec, "remaking"))
		return worktree_fault(spec, "git directory", "git");

	if (need == NEED_ALL &&
	    is_gone(xasprintf("%s/worktrees/toyon-%s/HEAD", spec->gitdir,
		spec->id)))
		return xasprintf("the repository at %s no longer has this "
				 "worktree; toyonctl restore %s joins them "
				 "again",
		    spec->root, spec->id);
	return NULL;
}

static enum need
need_of(const char *job, const struct strv *args)
{
	if (strcmp(job, "remove") == 0 && strv_has(args, "force"))
		return NEED_NOTHING;
	for (size_t i = 0; i < nitems(modest); i++)
		if (strcmp(modest[i].job, job) == 0)
			return modest[i].need;
	return NEED_ALL;
}

void
intact_require(const char *job, const struct spec *spec,
    const struct strv *args)
{
	enum need need = need_of(job, args);
	const char *why = intact_fault(spec, need);

	if (why == NULL && need != NEED_NOTHING && *spec->branch != '\0')
		why = relink(spec);
	if (why != NULL)
		job_fail("%s", why);
}
