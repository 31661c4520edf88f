/* Making commits and merges, with no work tree. */

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/text.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/jobs/job.h"

#define NOBODY "Toyon <toyon@localhost> "
#define ENDING "\n\nUncommitted work\n"

/* 0 if it has none that git would take in a new commit. */
static long long
time_of(const struct git *git, const char *commit)
{
	if (*commit == '\0')
		return 0;
	return strtonum(git_ask(git, "rev-list", "--max-count=1",
			    "--no-commit-header", "--format=%ct", commit, "--",
			    NULL),
	    0, INT_MAX, NULL);
}

/*
 * Git walks commits newest first, so one that was older than its parent would
 * send each comparison through the whole history.
 */
const char *
history_stand_in(const struct git *git, const char *tree, const char *parent)
{
	long long time = time_of(git, parent);
	struct buf text = { 0 }, id;

	buf_addf(&text, "tree %s\n", tree);
	if (*parent != '\0')
		buf_addf(&text, "parent %s\n", parent);
	buf_addf(&text, "author " NOBODY "%lld +0000\n", time);
	buf_addf(&text, "committer " NOBODY "%lld +0000" ENDING, time);

	id = git_pipe(git, &text, "hash-object", "-t", "commit", "-w",
	    "--stdin", NULL);
	buf_trim(&id);
	return git_id(buf_str(&id));
}

bool
history_is_stand_in(const struct git *git, const char *commit)
{
	struct buf text = git_pipe(git, NULL, "cat-file", "commit", commit,
	    NULL);

	return strstr(buf_str(&text), "\ncommitter " NOBODY) != NULL &&
	    text_ends(buf_str(&text), ENDING);
}

void
history_forks(const struct git *git, const char *a, const char *b,
    struct strv *forks)
{
	const char *ids = NULL;

	if (*a != '\0' && *b != '\0')
		ids = git_try(git, "merge-base", "--all", a, b, NULL);
	if (ids != NULL)
		strv_split(forks, ids, "\n");
}

struct merge
history_merge(const struct git *git, const char *ours, const char *theirs)
{
	struct command command = { 0 };
	struct merge merge = { 0 };
	const char *path;
	size_t at = 0;

	/* Worktrees made before the first commit each start a history. */
	int code = git_run(git, &command,
	    ARGV("merge-tree", "--write-tree", "-z", "--name-only",
		"--no-messages", "--allow-unrelated-histories", ours, theirs));

	if (code > 1 || command.out.len == 0)
		job_fail("git cannot merge %.12s into %.12s: %s", theirs, ours,
		    buf_str(&command.err));

	merge.clean = code == 0;
	merge.tree = git_id(git_field(&command.out, &at));
	while ((path = git_field(&command.out, &at)) != NULL && *path != '\0')
		strv_add(&merge.conflicts, path);
	return merge;
}

const char *
history_new_packages(const struct git *git, const char *ours,
    const char *theirs)
{
	static const char *const locks[] = { "package-lock.json",
		"pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb",
		"requirements.txt", "uv.lock", "poetry.lock", "Pipfile.lock",
		"Gemfile.lock", "composer.lock" };
	struct strv forks = { 0 };
	const char *path;
	struct buf out;

	if (*ours != '\0')
		history_forks(git, ours, theirs, &forks);
	if (forks.n == 0 || strcmp(forks.v[0], theirs) == 0)
		return "";

	out = git_pipe(git, NULL, "diff-tree", "-r", "-z", "--name-only",
	    "--no-renames", forks.v[0], theirs, NULL);
	for (size_t at = 0; (path = git_field(&out, &at)) != NULL;)
		for (size_t i = 0; i < nitems(locks); i++)
			if (strcmp(path_name(path), locks[i]) == 0)
				return locks[i];
	return "";
}
