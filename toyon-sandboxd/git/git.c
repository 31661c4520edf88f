/* Running git, outside or in a sandbox. */

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/strv.h"
#include "lib/system/confine.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/git.h"
#include "toyon-sandboxd/git/locks.h"
#include "toyon-sandboxd/jobs/job.h"

static const char *const misleading[] = { "GIT_ALTERNATE_OBJECT_DIRECTORIES",
	"GIT_ATTR_SOURCE", "GIT_COMMON_DIR", "GIT_CONFIG",
	"GIT_CONFIG_PARAMETERS", "GIT_DIFF_OPTS", "GIT_DIR",
	"GIT_GLOB_PATHSPECS", "GIT_GRAFT_FILE", "GIT_ICASE_PATHSPECS",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_LITERAL_PATHSPECS",
	"GIT_NAMESPACE", "GIT_NOGLOB_PATHSPECS", "GIT_OBJECT_DIRECTORY",
	"GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_REPLACE_REF_BASE",
	"GIT_SHALLOW_FILE", "GIT_WORK_TREE" };

/* What locks files in a repository.  All but the first can take long. */
static const char *const locking[] = { "update-ref", "fetch", "merge", "push",
	"read-tree", "update-index", "write-tree" };

/* A shell's codes for signals lie between these two of git's own. */
#define CODE_USAGE 129
#define CODE_ERROR 255

struct query {
	struct git git;
	struct strv args, argv, env;
	struct command command;
	struct running *running;
};

#define COLLECT(list, last)                                     \
	do {                                                    \
		va_list ap_;                                    \
		va_start(ap_, last);                            \
		for (const char *s_;                            \
		     (s_ = va_arg(ap_, const char *)) != NULL;) \
			strv_add(list, s_);                     \
		va_end(ap_);                                    \
	} while (0)

void
git_clean_environment(void)
{
	for (size_t i = 0; i < nitems(misleading); i++)
		unsetenv(misleading[i]);
}

void
git_confine_to_reading(void)
{
	git_clean_environment();
	confine_unveil("/", "rx");
	confine_unveil("/dev/null", "rw");
	confine_files();
}

static struct running *
start_program(const struct git *git, struct command *command)
{
	command->folder = git->folder;
	command->inside = git->inside;
	command->sandbox = git->sandbox;
	if (git->inside)
		command->seconds = git->bulk ? GIT_BULK_SECONDS :
					       GIT_BRIEF_SECONDS;
	return command_start(command);
}

int
git_run_program(const struct git *git, struct command *command)
{
	return command_finish(start_program(git, command));
}

static const char *
verb_of(const char *const *args)
{
	while (strcmp(args[0], "-c") == 0 ||
	    strcmp(args[0], "--config-env") == 0)
		args += 2;
	return args[0];
}

/*
 * Callers take a failure for git's answer, and a killed git has given none.  So
 * the job ends as if it had been killed itself, and is mended the same way.
 */
static int
finish(struct running *running, const char *verb)
{
	int code = command_finish(running);

	if (code > CODE_USAGE && code < CODE_ERROR) {
		log_warnx("git %s was killed; try again", verb);
		_exit(code);
	}
	return code;
}

static int
run_to_end(const struct git *git, struct command *command, const char *verb)
{
	bool locks = false;
	int code;

	for (size_t i = 0; i < nitems(locking) && !git->inside; i++)
		locks = locks || strcmp(verb, locking[i]) == 0;
	if (locks) {
		locks_begin(git->dir, strcmp(verb, locking[0]) != 0);
		command->on_pulse = locks_pulse;
	}
	code = finish(start_program(git, command), verb);
	if (locks)
		locks_end();
	return code;
}

/* The command borrows the two lists. */
static void
prepare(const struct git *git, struct command *command, const char *const *args,
    struct strv *argv, struct strv *env)
{
	strv_extend(argv,
	    ARGV("git", "--no-replace-objects", "--no-optional-locks", "-c",
		"core.fsmonitor=false", "-c", "gc.auto=0", "-c",
		"maintenance.auto=false", "-c", "submodule.recurse=false"));

	/* All of Toyon's text is UTF-8, and a commit says what it is in. */
	strv_extend(argv,
	    ARGV("-c", "i18n.commitEncoding=UTF-8", "-c",
		"i18n.logOutputEncoding=UTF-8"));

	/* A worker for each core, where that repays starting them. */
	if (git->bulk)
		strv_extend(argv,
		    ARGV("-c", "checkout.workers=0", "-c",
			"checkout.thresholdForParallelism=2000"));
	if (!git->hooks)
		strv_extend(argv, ARGV("-c", "core.hooksPath=/dev/null"));
	if (git->dir != NULL)
		strv_addf(argv, "--git-dir=%s", git->dir);
	strv_extend(argv, args);

	/* An agent names objects, and a partial clone would go and ask. */
	strv_extend(env, ARGV("GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0"));

	/*
	 * Or glibc hands zlib's memory back to the kernel after each object,
	 * which doubles the time for many small files.
	 */
	if (git->bulk && !git->hooks)
		strv_extend(env,
		    ARGV("MALLOC_TRIM_THRESHOLD_=16777216",
			"MALLOC_MMAP_THRESHOLD_=4194304"));
	strv_extend(env, command->env);
	if (git->index != NULL)
		strv_setenv(env, "GIT_INDEX_FILE", git->index);

	command->argv = strv_list(argv);
	command->env = strv_list(env);
}

int
git_run(const struct git *git, struct command *command, const char *const *args)
{
	struct strv argv = { 0 }, env = { 0 };
	int code;

	prepare(git, command, args, &argv, &env);
	code = run_to_end(git, command, verb_of(args));

	command->argv = command->env = NULL;
	strv_free(&argv);
	strv_free(&env);
	return code;
}

static void
require_success(const struct git *git, const struct command *command,
    const char *const *args, int code)
{
	if (code == 0)
		return;
	job_fail("git %s failed in %s: %s", verb_of(args),
	    git->dir != NULL ? git->dir : git->folder,
	    command->err.len > 0 ? buf_str(&command->err) :
				   xasprintf("exit code %d", code));
}

void
git_must(const struct git *git, struct command *command,
    const char *const *args)
{
	require_success(git, command, args, git_run(git, command, args));
}

static char *
take_line(struct buf *out)
{
	if (out->len > 0 && out->data[out->len - 1] == '\n')
		out->data[--out->len] = '\0';
	return buf_take(out);
}

char *
git_ask(const struct git *git, ...)
{
	struct command command = { 0 };
	struct strv args = { 0 };

	COLLECT(&args, git);
	git_must(git, &command, strv_list(&args));
	return take_line(&command.out);
}

char *
git_try(const struct git *git, ...)
{
	struct command command = { 0 };
	struct strv args = { 0 };

	COLLECT(&args, git);
	if (git_run(git, &command, strv_list(&args)) != 0)
		return NULL;
	return take_line(&command.out);
}

struct buf
git_pipe(const struct git *git, const struct buf *input, ...)
{
	struct command command = { .input = input };
	struct strv args = { 0 };

	COLLECT(&args, input);
	git_must(git, &command, strv_list(&args));
	return command.out;
}

struct query *
git_begin(const struct git *git, ...)
{
	struct query *q = xcalloc(1, sizeof(*q));

	q->git = *git;
	COLLECT(&q->args, git);
	prepare(git, &q->command, strv_list(&q->args), &q->argv, &q->env);
	q->running = start_program(git, &q->command);
	return q;
}

struct buf
git_end_pipe(struct query *q)
{
	const char *const *args = strv_list(&q->args);

	require_success(&q->git, &q->command, args,
	    finish(q->running, verb_of(args)));
	return q->command.out;
}

char *
git_end_ask(struct query *q)
{
	git_end_pipe(q);
	return take_line(&q->command.out);
}

char *
git_end_try(struct query *q)
{
	if (finish(q->running, verb_of(strv_list(&q->args))) != 0)
		return NULL;
	return take_line(&q->command.out);
}

const char *
git_id(const char *text)
{
	size_t len = strspn(text, "0123456789abcdef");

	if (text[len] != '\0' || (len != 40 && len != 64))
		job_fail("git gave \"%.80s\" in place of an object's id", text);
	return text;
}

const char *
git_commit(const struct git *git, const char *name)
{
	const char *id = git_try(git, "rev-parse", "--quiet", "--verify",
	    "--end-of-options", xasprintf("%s^{commit}", name), NULL);

	return id != NULL ? git_id(id) : "";
}

const char *
git_tree(const struct git *git, const char *commit)
{
	if (*commit == '\0')
		return git_empty_tree(git);
	return git_id(git_ask(git, "rev-parse", "--verify",
	    xasprintf("%s^{tree}", commit), NULL));
}

const char *
git_empty_tree(const struct git *git)
{
	return git_id(git_ask(git, "hash-object", "-t", "tree", "--stdin",
	    NULL));
}

bool
git_contains(const struct git *git, const char *tip, const char *commit)
{
	if (*commit == '\0' || strcmp(tip, commit) == 0)
		return true;
	return *tip != '\0' &&
	    git_try(git, "merge-base", "--is-ancestor", commit, tip, NULL) !=
	    NULL;
}

const char *
git_head(const struct git *git)
{
	const char *ref = git_try(git, "symbolic-ref", "--quiet", "HEAD", NULL);

	return ref != NULL ? ref : "";
}

const char *
git_field(const struct buf *out, size_t *at)
{
	const char *field;

	if (*at >= out->len)
		return NULL;
	field = out->data + *at;
	*at += strlen(field) + 1;
	return field;
}
