/* The job that clones a repository, to be opened as a project. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/git.h"
#include "toyon-sandboxd/git/land/remote.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"

static void
cut_suffix(char *text, const char *suffix)
{
	while (text_ends(text, suffix))
		text[strlen(text) - strlen(suffix)] = '\0';
}

/* No message here quotes the URL, which may hold a password. */
static const char *
name_in(const char *url)
{
	char *text = xstrdup(url);
	const char *name;

	cut_suffix(text, "/");
	cut_suffix(text, ".git");
	cut_suffix(text, "/");
	name = text + strlen(text);
	while (name > text && name[-1] != '/' && name[-1] != ':')
		name--;

	if (!path_is_url(url) || name[strspn(name, ".")] == '\0')
		job_fail("that is not a repository's URL; give one like "
			 "https://example.com/team/app.git");
	return name;
}

static const char *
place_for(const char *name, const char *into)
{
	const char *parent = realpath(into, NULL), *folder;

	if (parent == NULL)
		job_fail("cannot clone into %s: %s", into, strerror(errno));
	if (path_within(parent, home_dir()))
		job_fail("%s is one of Toyon's own folders; clone into another",
		    parent);

	folder = xasprintf("%s/%s", strcmp(parent, "/") != 0 ? parent : "",
	    name);
	if (look_type(folder) != 0)
		job_fail("%s exists already; open it with its path, or clone "
			 "into another folder",
		    folder);
	return folder;
}

void
job_clone(const struct spec *spec, const struct strv *args)
{
	const char *url = args->v[0];
	const char *folder = place_for(name_in(url), args->v[1]);
	struct command command = { .env = remote_no_prompt,
		.seconds = GIT_BULK_SECONDS };

	git_clean_environment();
	job_progress("Cloning into %s", folder);
	if (git_run(&(struct git){ 0 }, &command,
		ARGV("clone", "--quiet", "--", url, folder)) != 0)
		job_fail("git could not clone that.  If it needs a password, "
			 "run git clone yourself and open the folder.  It "
			 "said: %s",
		    buf_str(&command.err));
	job_done(ARGV(folder), -1);
}
