/* The jobs that run one command of a project's setup or teardown. */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/archive/local.h"
#include "toyon-sandboxd/git/sides/provided.h"
#include "toyon-sandboxd/jobs/command.h"
#include "toyon-sandboxd/jobs/job.h"

#define TEARDOWN_SECONDS 120
#define LAST_LINES 20
#define LINE_SHOWN 400

/* Beyond this many in a second, lines are kept but not passed on. */
#define LINES_A_SECOND 50

static char *last[LAST_LINES];
static size_t count;

static void
take_line(const char *line)
{
	static time_t second;
	static int told;
	char **slot = &last[count++ % LAST_LINES];

	free(*slot);
	*slot = text_plain(line, strnlen(line, LINE_SHOWN));
	if (time(NULL) != second) {
		second = time(NULL);
		told = 0;
	}
	if (told++ < LINES_A_SECOND)
		job_progress("%s", *slot);
}

static int
run(const struct strv *env, const char *line, enum sandbox_kind sandbox,
    int seconds)
{
	struct command command = { .argv = ARGV("sh", "-c", line),
		.env = strv_list(env),
		.inside = true,
		.sandbox = sandbox,
		.seconds = seconds,
		.on_line = take_line,
		.output_fd = open("/dev/null", O_WRONLY | O_CLOEXEC) };

	job_progress("$ %s", line);
	return command_run(&command);
}

static void
report(int code)
{
	struct strv lines = { 0 };

	for (size_t i = count > LAST_LINES ? count - LAST_LINES : 0; i < count;
	     i++)
		strv_addf(&lines, "  %s", last[i % LAST_LINES]);
	job_done(ARGV(xasprintf("%d", code), strv_join(&lines, "\n")), -1);
}

void
job_setup(const struct spec *spec, const struct strv *args)
{
	enum sandbox_kind sandbox = *args->v[1] != '\0' ? SANDBOX_WORK :
							  SANDBOX_SETUP;
	const struct local_file *local = local_read(spec);
	struct strv env = { 0 };
	int code;

	/* Even where it is hidden, or a script's paths would start at /. */
	strv_extend(&env, strv_list(&spec->env));
	strv_setenv(&env, "TOYON_ROOT", spec->root);
	code = run(&env, args->v[0], sandbox, 0);

	local_put_back(spec, local);
	if (code == 0)
		provided_record(spec, sandbox);

	/* What it has left running might later run what an agent writes. */
	if (code != 0 || *args->v[2] != '\0')
		job_stop_sandbox(SANDBOX_SETUP);
	report(code);
}

void
job_teardown(const struct spec *spec, const struct strv *args)
{
	report(run(&spec->env, args->v[0], SANDBOX_WORK, TEARDOWN_SECONDS));
}
