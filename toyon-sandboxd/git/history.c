/* Making commits and merges, with no work tree. */

#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/jobs/job.h"

const char *
history_stand_in(const struct git *git, const char *tree, const char *parent)
{
	const char *nobody = "Toyon <toyon@localhost> 0 +0000";
	struct buf text = { 0 }, id;

	buf_addf(&text, "tree %s\n", tree);
	if (*parent != '\0')
		buf_addf(&text, "parent %s\n", parent);
	buf_addf(&text, "author %s\ncommitter %s\n\nUncommitted work\n", nobody,
	    nobody);

	id = git_pipe(git, &text, "hash-object", "-t", "commit", "-w",
	    "--stdin", NULL);
	buf_trim(&id);
	return git_id(buf_str(&id));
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
