/* The jobs that run the project's check and its afterLand commands. */

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/land/check.h"
#include "toyon-sandboxd/git/review/checkpoint.h"
#include "toyon-sandboxd/git/sides/snapshot.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/jobs/unsandboxed.h"

#define SECONDS_MAX 3600
#define OUTPUT_KEPT (8 * KB)
#define PROGRESS_MAX (512 * KB)

static struct buf tail;
static size_t shown;

static void
take_line(const char *line)
{
	if (shown < PROGRESS_MAX) {
		job_progress("  %s", line);
		if ((shown += strlen(line) + 32) >= PROGRESS_MAX)
			job_progress("  ...");
	}
	buf_addf(&tail, "%s\n", line);
	while (tail.len > OUTPUT_KEPT)
		buf_drop(&tail, strcspn(tail.data, "\n") + 1);
}

static struct command
watched(const char *line)
{
	job_progress("Running %s", line);
	return (struct command){ .seconds = SECONDS_MAX,
		.on_line = take_line,
		.output_fd = open("/dev/null", O_WRONLY | O_CLOEXEC) };
}

/* Where the output was too long to show, its end says the most. */
static struct outcome
conclude(int code)
{
	struct strv lines = { 0 };

	if (shown >= PROGRESS_MAX)
		strv_split(&lines, buf_str(&tail), "\n");
	STRV_FOREACH(line, &lines)
		job_progress("  %s", line);
	return (struct outcome){ code, buf_take(&tail) };
}

struct outcome
check_run(const struct spec *spec, enum sandbox_kind sandbox, const char *line)
{
	struct command command = watched(line);

	command.argv = ARGV("/bin/sh", "-c", line);
	command.env = strv_list(&spec->env);
	command.inside = true;
	command.sandbox = sandbox;
	return conclude(command_run(&command));
}

void
job_check(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	const char *known = args->v[1], *turn = args->v[2], *work, *tree;
	int lock = worktree_lock(w);
	struct outcome outcome;

	worktree_confine(w, w->folder);
	sync_worktree(w);
	if (*turn == '\0' || *(work = checkpoint_if_newest(w, turn)) == '\0')
		work = snapshot_take(w);
	tree = git_tree(&w->shared, work);
	if (strcmp(known, "start") == 0)
		known = git_tree(&w->shared,
		    git_commit(&w->shared, worktree_ref(w, "base")));
	if (strcmp(known, tree) == 0)
		job_done(NULL, -1);
	close(lock);

	outcome = check_run(spec, SANDBOX_WORK, args->v[0]);
	job_done(ARGV(work, tree, xasprintf("%d", outcome.code),
		     outcome.output),
	    -1);
}

/* A database that is named for the worktree is not the main checkout's. */
static struct spec
for_main_checkout(const struct spec *spec)
{
	struct spec copy = *spec;

	copy.env = (struct strv){ 0 };
	STRV_FOREACH(entry, &spec->env)
		if (strstr(entry, spec->id) == NULL)
			strv_add(&copy.env, entry);
	strv_setenv(&copy.env, "TOYON_WORKTREE", spec->id);
	return copy;
}

void
job_after_land(const struct spec *spec, const struct strv *args)
{
	const char *line = args->v[0];
	struct outcome outcome;
	struct command command;

	if (strcmp(args->v[1], "unsandboxed") == 0) {
		command = watched(line);
		outcome = conclude(unsandboxed_run(spec, line, &command));
	} else {
		struct spec there = for_main_checkout(spec);

		outcome = check_run(&there, SANDBOX_MAIN, line);
		job_stop_sandbox(SANDBOX_MAIN);
	}
	job_done(ARGV(xasprintf("%d", outcome.code), outcome.output), -1);
}
