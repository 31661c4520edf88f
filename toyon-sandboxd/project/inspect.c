/* The job that finds the repository that a path belongs to. */

#include <sys/stat.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/git.h"
#include "toyon-sandboxd/git/life/intact.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"

/* The first that merges without a work tree. */
#define OLDEST_MAJOR 2
#define OLDEST_MINOR 38

static void
require_recent_git(const char *said)
{
	long major, minor;
	char *rest;

	if (said == NULL || !text_starts(said, "git version "))
		job_fail("cannot run git; install it");

	major = strtol(said + strlen("git version "), &rest, 10);
	minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
	if (major < OLDEST_MAJOR ||
	    (major == OLDEST_MAJOR && minor < OLDEST_MINOR))
		job_fail("this is %s; install %d.%d or later", said,
		    OLDEST_MAJOR, OLDEST_MINOR);
}

static char *
resolve(const char *path)
{
	char *real = realpath(path, NULL);

	if (real == NULL)
		job_fail("cannot open %s: %s", path, strerror(errno));
	return real;
}

/* An agent may have made a repository in its folders: git is not asked. */
static const char *
folder_to_ask(const char *path)
{
	const char *worktrees = home_path("worktrees"), *id, *root;
	struct stat st;

	if (!path_within(path, worktrees) &&
	    !path_within(path, home_path("caches")))
		return stat(path, &st) == 0 && S_ISDIR(st.st_mode) ?
		    path :
		    path_parent(path);

	id = text_starts(path, xasprintf("%s/", worktrees)) ?
	    path + strlen(worktrees) + 1 :
	    "";
	root = disk_read(xasprintf("%s/%.*s/project", worktrees,
	    (int)strcspn(id, "/"), id));
	if (*root == '\0')
		job_fail("%s is one of Toyon's own folders; open the "
			 "project's instead",
		    path);
	return resolve(root);
}

/*
 * One run of git gives both.  Of its lines, only the second may hold newlines.
 */
static const char *
find_root(const char *folder, const char **gitdir)
{
	struct git git = { .folder = folder };
	struct query *version = git_begin(&(struct git){ 0 }, "version", NULL);
	struct command probe = { .env = ARGV("LC_ALL=C") };
	int code = git_run(&git, &probe,
	    ARGV("rev-parse", "--is-inside-work-tree", "--path-format=absolute",
		"--git-common-dir", "--show-cdup"));
	char *up;

	require_recent_git(git_end_try(version));
	if (code != 0) {
		if (strstr(buf_str(&probe.err), "not a git repository (or") !=
		    NULL)
			job_fail("%s is not in a git repository; run git init "
				 "there, or open another folder",
			    folder);
		job_fail("cannot open %s: %s", folder, buf_str(&probe.err));
	}
	if (!text_starts(buf_str(&probe.out), "true"))
		job_fail("%s is a bare repository or a git directory; open a "
			 "checkout of it",
		    folder);

	probe.out.data[probe.out.len - 1] = '\0';
	up = strrchr(probe.out.data, '\n');
	*up++ = '\0';
	*gitdir = resolve(probe.out.data + strlen("true\n"));
	return resolve(xasprintf("%s/%s", folder, up));
}

static const char *
default_branch(const struct git *git)
{
	const char *remote = git_try(git, "symbolic-ref", "--quiet",
	    "refs/remotes/origin/HEAD", NULL);
	const char *usual = git_try(git, "config", "init.defaultBranch", NULL);
	struct strv guesses = { 0 }, branches = { 0 }, own = { 0 };

	if (remote != NULL && text_starts(remote, "refs/remotes/origin/"))
		strv_add(&guesses, remote + strlen("refs/remotes/origin/"));
	if (usual != NULL)
		strv_add(&guesses, usual);
	strv_extend(&guesses, ARGV("main", "master", "trunk"));

	strv_split(&branches,
	    git_ask(git, "for-each-ref", "--format=%(refname:lstrip=2)",
		"refs/heads", NULL),
	    "\n");
	STRV_FOREACH(guess, &guesses)
		if (strv_has(&branches, guess))
			return guess;

	STRV_FOREACH(branch, &branches)
		if (!text_starts(branch, SPEC_BRANCH_PREFIX))
			strv_add(&own, branch);
	if (own.n != 1)
		job_fail("%s is on no branch; switch to the one that work "
			 "should land on",
		    git->folder);
	return own.v[0];
}

static const char *
own_refs(const char *root)
{
	const char *refs = git_try(&(struct git){ .folder = root },
	    "for-each-ref", "--format=%(refname)", "refs/toyon", NULL);

	return refs != NULL ? refs : "";
}

/* A copy has the same refs, but then the original has them too. */
static void
recognize(struct strv *results, const char *root, const char *gitdir)
{
	const char *refs = own_refs(root), *was = "";
	struct strv folders = { 0 }, ids = { 0 };

	look_list(home_path("worktrees"), &folders);
	STRV_FOREACH(folder, &folders) {
		const char *id = path_name(folder), *old;

		if (strstr(refs, xasprintf("refs/toyon/%s/", id)) == NULL &&
		    !disk_has(gitdir, xasprintf("worktrees/toyon-%s", id)))
			continue;
		old = disk_read(xasprintf("%s/project", folder));
		if (strcmp(old, root) != 0 && strcmp(old, was) != 0) {
			if (*old == '\0' ||
			    (disk_has(old, ".git") && *own_refs(old) != '\0'))
				continue;
			was = old;
		}
		strv_add(&ids, id);
	}
	strv_add(results, was);
	strv_extend(results, strv_list(&ids));
}

static bool
is_known(const struct strv *args, const char *root)
{
	for (size_t i = 1; i < args->n; i++)
		if (strcmp(args->v[i], root) == 0)
			return true;
	return false;
}

void
job_inspect(const struct spec *spec, const struct strv *args)
{
	struct git git = { 0 };
	struct strv results = { 0 };
	const char *gitdir, *head;
	struct query *branch;

	if (is_known(args, args->v[0]) && look_type(args->v[0]) == 0)
		job_fail("%s", intact_project_gone(args->v[0]));
	git_clean_environment();

	git.folder = folder_to_ask(resolve(args->v[0]));
	branch = git_begin(&git, "symbolic-ref", "--quiet", "HEAD", NULL);
	git.folder = find_root(git.folder, &gitdir);
	head = git_end_try(branch);

	strv_extend(&results,
	    ARGV(git.folder, gitdir,
		head != NULL && text_starts(head, "refs/heads/") ?
		    head + strlen("refs/heads/") :
		    default_branch(&git)));
	if (!is_known(args, git.folder))
		recognize(&results, git.folder, gitdir);
	job_done(strv_list(&results), -1);
}
