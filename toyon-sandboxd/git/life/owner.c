/* Telling a copy of TOYON_HOME from one that was moved. */

#include <sys/stat.h>

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/life/owner.h"

/* Frees the file's name.  The path that it holds between these, or NULL. */
static char *
read_path(char *file, const char *start, const char *end)
{
	size_t frame = strlen(start) + strlen(end);
	struct buf text = { 0 };
	char *path = NULL;

	if (file_read(file, &text, 64 * KB) == 0 && text.len > frame &&
	    text_starts(text.data, start) && text_ends(text.data, end))
		path = xstrndup(text.data + strlen(start), text.len - frame);
	buf_free(&text);
	free(file);
	return path;
}

/* Whether there is something at path, and it is not what is at ours. */
static bool
is_another(const char *path, const char *ours)
{
	struct stat a, b;

	return stat(path, &a) == 0 &&
	    (stat(ours, &b) == -1 || a.st_dev != b.st_dev ||
		a.st_ino != b.st_ino);
}

/* The repository says, but knows nothing of an archive or a spare. */
static char *
last_home(const struct spec *spec)
{
	char *files = xasprintf("/worktrees/%s/files/.git\n", spec->id);
	char *git = xasprintf("/worktrees/%s/git\n", spec->id);
	char *home = read_path(xasprintf("%s/worktrees/toyon-%s/gitdir",
				   spec->gitdir, spec->id),
	    "", files);

	/* Git can be told to make its paths relative. */
	if (home != NULL && *home != '/')
		xstrset(&home, NULL);
	if (home == NULL)
		home = read_path(home_path("worktrees/%s/etc/gitfile",
				     spec->id),
		    "gitdir: ", git);
	free(files);
	free(git);
	return home;
}

/* Where the repository was copied too, each home has one of its own. */
static bool
uses_repository(const char *home, const struct spec *spec)
{
	char *end = xasprintf("/worktrees/toyon-%s\n", spec->id);
	char *gitdir = read_path(xasprintf("%s/worktrees/%s/etc/gitfile.outer",
				     home, spec->id),
	    "gitdir: ", end);
	bool uses = gitdir != NULL && !is_another(gitdir, spec->gitdir);

	free(gitdir);
	free(end);
	return uses;
}

char *
owner_other(const struct spec *spec)
{
	char *home = last_home(spec);

	if (home != NULL && is_another(home, home_dir()) &&
	    uses_repository(home, spec))
		return home;
	free(home);
	return NULL;
}
