/* The job that checks the machine, the daemon and the walls. */

#include <sys/wait.h>

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/log.h"
#include "lib/system/platform.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/jobs/command.h"
#include "toyon-sandboxd/jobs/doctor.h"
#include "toyon-sandboxd/walls/launch.h"

static const struct program {
	const char *name;
	const char *fix;
	const char *for_agent; /* it is needed only if that is installed */
	bool for_namespaces;
	bool ask_version; /* npm takes longer over that than all the rest */
} programs[] = {
	{ "git", "install git", .ask_version = true },
	{ "bwrap", "install bubblewrap (sudo apt install bubblewrap)",
	    .for_namespaces = true, .ask_version = true },
	{ "npm", "agents are installed with it, so install Node.js" },
	{ "rg",
	    "OpenCode searches files with it, so install ripgrep (sudo apt "
	    "install ripgrep)",
	    .for_agent = "opencode" },
};

void
doctor_row(struct strv *rows, const char *name, bool ok, const char *format,
    ...)
{
	char *detail;

	XFORMAT(&detail, format);
	strv_extend(rows, ARGV(name, ok ? "ok" : "failed", detail));
	free(detail);
}

static bool
is_needed(const struct program *program)
{
	char *folder;
	bool found;

	if (program->for_agent == NULL)
		return PLATFORM_HAS_NAMESPACES || !program->for_namespaces;

	folder = home_path("agents/%s", program->for_agent);
	found = access(folder, F_OK) == 0;
	free(folder);
	return found;
}

static void
check_program(struct strv *rows, const struct spec *spec,
    const struct program *program)
{
	char *path = launch_find(spec, program->name);
	struct command version = { .argv = ARGV(path, "--version") };

	if (path == NULL) {
		doctor_row(rows, program->name, false,
		    "not on Toyon's PATH; %s, then run toyonctl restart",
		    program->fix);
	} else if (!program->ask_version) {
		doctor_row(rows, program->name, true, "%s", path);
	} else if (command_run(&version) == 0) {
		buf_trim(&version.out);
		doctor_row(rows, program->name, true, "%s, at %s",
		    buf_str(&version.out), path);
	} else {
		doctor_row(rows, program->name, false, "%s does not run: %s",
		    path, buf_str(&version.err));
	}
	command_free(&version);
	free(path);
}

static bool
pass_on(int sock, struct msg *m)
{
	m->moved = 0;
	return msg_send(sock, m);
}

/* Passes a step's questions on.  Returns NULL, or why the step failed. */
static char *
relay(int step, struct strv *results)
{
	struct msg m;

	while (msg_receive(step, &m)) {
		bool is_question = m.type != MSG_PROGRESS;

		if (m.type == MSG_FAILED)
			return xstrdup(msg_get_str(&m));
		if (m.type == MSG_DONE) {
			msg_get_strv(&m, results);
			return NULL;
		}
		if (!pass_on(PROTO_FD, &m) ||
		    (is_question &&
			!(msg_receive(PROTO_FD, &m) && pass_on(step, &m))))
			break;
	}
	return xstrdup("the check was cut short; toyonctl logs may say why");
}

/*
 * A step is a job of its own, so that it can fail, or confine itself, and leave
 * this one to report and to clear up.
 */
static char *
run_step(job_fn *run, const struct spec *spec, struct strv *results)
{
	int pair[2];
	char *why;
	pid_t pid;

	if (fd_socketpair(pair) == -1 || (pid = fork()) == -1)
		return xasprintf("cannot start a check: %s", strerror(errno));
	if (pid == 0) {
		const int fds[] = { -1, -1, STDERR_FILENO, pair[1] };

		fd_arrange(fds, nitems(fds));
		signal(SIGTERM, SIG_DFL);
		job_main(&(struct job){ "doctor", run }, spec,
		    &(struct strv){ 0 });
	}

	close(pair[1]);
	why = relay(pair[0], results);
	close(pair[0]);
	waitpid(pid, NULL, 0);
	return why;
}

static void
stop_sandboxes(const struct spec *spec, const struct strv *args)
{
	job_stop_sandboxes();
}

static void
clear_up(const struct spec *spec)
{
	char *made[] = { doctor_home_decoy(spec),
		home_path("worktrees/%s", spec->id),
		home_path("worktrees/%s-decoy", spec->id),
		home_path("caches/%s", spec->project),
		home_path("chats/%s", spec->project) };

	free(run_step(stop_sandboxes, spec, &(struct strv){ 0 }));
	for (size_t i = 0; i < nitems(made); i++) {
		if (file_remove_tree(made[i]) == -1)
			log_warn("cannot remove %s", made[i]);
		free(made[i]);
	}
}

static void
check_walls(struct strv *rows, const struct spec *spec)
{
	struct strv tried = { 0 };
	char *why = run_step(doctor_make_repository, spec, &tried);

	if (why == NULL)
		why = run_step(job_create, spec, &tried);
	if (why == NULL)
		why = run_step(doctor_try_walls, spec, &tried);

	doctor_row(rows, "sandbox", why == NULL, "%s",
	    why != NULL ? why : "built one for an agent and one for commands");
	strv_extend(rows, strv_list(&tried));
	strv_free(&tried);
	free(why);
}

void
job_doctor(const struct spec *spec, const struct strv *args)
{
	struct strv rows = { 0 };

	/* An empty name would have clear_up remove every project's chats. */
	if (strcmp(spec->project, spec->id) != 0)
		job_fail("doctor needs a project of its own");

	for (size_t i = 0; i < nitems(programs); i++)
		if (is_needed(&programs[i]))
			check_program(&rows, spec, &programs[i]);
	for (size_t i = 0; i + 2 < args->n; i += 3)
		doctor_process(&rows, args->v[i], args->v[i + 1],
		    args->v[i + 2]);

	/* If the daemon stops, the steps end, and the decoys must still go. */
	signal(SIGTERM, SIG_IGN);
	check_walls(&rows, spec);
	clear_up(spec);
	doctor_bounds(&rows);
	job_done(strv_list(&rows), -1);
}
