/* Pull requests. */

#include <string.h>

#include "lib/json.h"
#include "lib/system/process.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/land/forge.h"
#include "toyon-sandboxd/jobs/job.h"

#define GH_SECONDS 120
#define FIELDS "number,url,state,isDraft,reviewDecision,statusCheckRollup"

static int
gh(const struct worktree *w, struct command *command, const char *const *argv)
{
	int code;

	command->argv = argv;
	command->env = ARGV("GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1",
	    "GIT_TERMINAL_PROMPT=0", "NO_COLOR=1", "CLICOLOR_FORCE=0",
	    "GH_FORCE_TTY=");
	command->seconds = GH_SECONDS;
	code = git_run_program(&w->checkout, command);
	command->argv = command->env = NULL;

	if (code == EXIT_NOT_FOUND)
		job_fail("a pull request needs GitHub's program gh; install "
			 "it, and run gh auth login");
	return code;
}

void
forge_require(const struct worktree *w)
{
	gh(w, &(struct command){ 0 }, ARGV("gh", "--version"));
}

/* The branch's latest, or NULL with the reason in the command. */
static json_t *
view(const struct worktree *w, struct command *command)
{
	json_t *pull;

	if (gh(w, command,
		ARGV("gh", "pr", "view", w->spec->branch, "--json", FIELDS)) !=
	    0)
		return NULL;
	pull = json_loads(buf_str(&command->out), 0, NULL);
	return json_get_string(pull, "url") != NULL ? pull : NULL;
}

static bool
is_open(const json_t *pull)
{
	const char *state = json_get_string(pull, "state");

	return state != NULL && strcmp(state, "OPEN") == 0;
}

/* Returns its address. */
static const char *
create(const struct worktree *w, const char *base, const char *message)
{
	size_t len = strcspn(message, "\n");
	struct buf body = { 0 };
	struct command command = { .input = &body };

	buf_adds(&body, message + len + strspn(message + len, "\n"));
	if (gh(w, &command,
		ARGV("gh", "pr", "create", "--head", w->spec->branch, "--base",
		    base, "--title", xstrndup(message, len), "--body-file",
		    "-")) != 0)
		job_fail("%s was pushed, but gh could not open a pull request; "
			 "mend that, then land again: %s",
		    w->spec->branch, buf_str(&command.err));
	buf_trim(&command.out);
	return buf_str(&command.out);
}

const char *
forge_propose(const struct worktree *w, const char *base_ref,
    const char *message)
{
	json_t *pull = view(w, &(struct command){ 0 });

	if (!is_open(pull)) {
		const char *url = create(w, base_ref + strlen("refs/heads/"),
		    message);

		/* It is there, even if it cannot be read back yet. */
		if (!is_open(pull = view(w, &(struct command){ 0 })))
			pull = json_pack("{so ss}", "url", json_text(url),
			    "state", "OPEN");
	}
	return json_dumps(pull, JSON_COMPACT);
}

void
job_pull_request(const struct spec *spec, const struct strv *args)
{
	struct command command = { 0 };
	const json_t *pull = view(worktree_open(spec), &command);

	if (pull == NULL)
		job_fail("gh shows no pull request for %s: %s", spec->branch,
		    buf_str(&command.err));
	job_done(ARGV(json_dumps(pull, JSON_COMPACT)), -1);
}
