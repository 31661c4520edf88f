/* The table of jobs, and a job's side of its channel to the dispatcher. */

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/log.h"
#include "lib/system/process.h"
#include "lib/terms/findings.h"
#include "lib/terms/home.h"
#include "lib/terms/order.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/life/intact.h"
#include "toyon-sandboxd/jobs/job.h"

static const struct job jobs[] = {
	{ "abandon", job_abandon, 0, 0 },
	{ "after-land", job_after_land, 2, 2, .spared = true },
	{ "base-files", job_base_files, 2, 2 },
	{ "branches", job_branches, 1, 1 },
	{ "blob", job_blob, 1, 1 },
	{ "bring", job_bring, 1, 1 },
	{ "catch-up", job_catch_up, 1, 1 },
	{ "changes", job_changes, 4, 4 },
	{ "check", job_check, 3, 3, true },
	{ "checkpoint", job_checkpoint, 1, 1 },
	{ "checkpoints", job_checkpoints, 0, 0 },
	{ "clone", job_clone, 2, 2, .spared = true },
	{ "commit", job_commit, 1, 1 },
	{ "commits", job_commits, 2, 2 },
	{ "copy", job_copy, 1, 2 * (size_t)FINDINGS_PATHS_MAX },
	{ "create", job_create, 0, 0 },
	{ "diff", job_diff, 2, 2 },
	{ "doctor", job_doctor, 0, 3 * (size_t)ROLE_COUNT },
	{ "files", job_files, 3, 3 },
	{ "folders", job_folders, 1, 1 },
	{ "follow", job_follow, 2, 2 },
	{ "grep", job_grep, 1, 1 },
	{ "hooks", job_hooks, 0, 0 },
	{ "hunks", job_hunks, 6, 6 },
	{ "inspect", job_inspect, 1, SIZE_MAX },
	{ "install", job_install, 1, 8 },
	{ "inventory", job_inventory, 0, SIZE_MAX },
	{ "land", job_land, 7, 7, true },
	{ "landing", job_landing, 4, 4 },
	{ "latest", job_latest, 1, 1 },
	{ "login-callback", job_login_callback, 1, 1, true },
	{ "login-end", job_login_end, 0, 0 },
	{ "logout", job_logout, 0, 0 },
	{ "measure", job_measure, 1, 1 },
	{ "pack", job_pack, 0, 0 },
	{ "prefetch", job_prefetch, 1, 8 },
	{ "publish", job_publish, ORDER_COUNT, ORDER_COUNT + 1 },
	{ "pull-request", job_pull_request, 0, 0 },
	{ "qr", job_qr, 1, 1 },
	{ "read", job_read, 2, 2 },
	{ "release", job_release, 0, 0 },
	{ "relink", job_relink, 0, 0 },
	{ "remove", job_remove, 1, 2 },
	{ "repair", job_repair, 0, 0 },
	{ "rescue", job_rescue, 0, 0 },
	{ "restore", job_restore, 0, 0 },
	{ "rewind", job_rewind, 1, 1 },
	{ "rule", job_rule, 2, 2 },
	{ "save", job_save, 3, 3 },
	{ "search", job_search, 1, SIZE_MAX },
	{ "serve", job_serve, 4, 4, true },
	{ "server-log", job_server_log, 2, 2 },
	{ "settings", job_settings, 0, 0 },
	{ "settings-save", job_settings_save, 2, 2 },
	{ "setup", job_setup, 3, 3 },
	{ "shelve", job_shelve, 0, 0 },
	{ "spare", job_spare, 0, 0 },
	{ "stage", job_stage, 0, FINDINGS_PATHS_MAX },
	{ "survey", job_survey, 0, 0 },
	{ "sweep", job_sweep, 0, 0 },
	{ "sync", job_sync, 0, 1 },
	{ "teardown", job_teardown, 1, 1 },
	{ "unlock", job_unlock, 0, 0, .spared = true },
	{ "walls", job_walls, 0, 0 },
};

static const struct spec *subject;

const struct job *
job_find(const char *name)
{
	for (size_t i = 0; i < nitems(jobs); i++)
		if (strcmp(jobs[i].name, name) == 0)
			return &jobs[i];
	return NULL;
}

void
job_main(const struct job *job, const struct spec *spec,
    const struct strv *args)
{
	process_name("toyon-job");
	log_init("toyon", false);
	signal(SIGPIPE, SIG_IGN);
	if (fd_close_on_exec(PROTO_FD) == -1)
		fatal("cannot keep the job's channel to itself");

	subject = spec;
	intact_require(job->name, spec, args);
	job->run(spec, args);
	job_done(NULL, -1);
}

static void
say(enum msg_type type, char *text)
{
	struct msg m = msg_new(type, 0);

	msg_put_str(&m, text);
	msg_send(PROTO_FD, &m);
	free(text);
}

void
job_done(const char *const *results, int fd)
{
	struct msg m = msg_new(MSG_DONE, 0);

	m.fd = fd;
	msg_put_list(&m, results);
	exit(msg_send(PROTO_FD, &m) ? 0 : 1);
}

/* Git often says only that it could not write. */
static char *
blame_disk(char *why)
{
	for (const char *const *place =
		 ARGV(home_dir(), subject != NULL ? subject->gitdir : NULL);
	     *place != NULL; place++)
		if (file_disk_is_full(*place))
			return xasprintf("%s\nThe disk that holds %s is full; "
					 "make room there, and try again.",
			    why, *place);
	return why;
}

void
job_fail(const char *format, ...)
{
	char *why;

	XFORMAT(&why, format);
	say(MSG_FAILED, blame_disk(why));
	exit(1);
}

void
job_progress(const char *format, ...)
{
	char *line;

	XFORMAT(&line, format);
	say(MSG_PROGRESS, line);
}

/* Fails the job if the dispatcher cannot do it. */
static void
ask(struct msg *m)
{
	if (!msg_send(PROTO_FD, m) || !msg_receive(PROTO_FD, m))
		fatalx("the dispatcher has gone");
	if (m->type != MSG_DONE)
		job_fail("%s", msg_get_str(m));
	msg_free(m);
}

int
job_door(enum sandbox_kind sandbox, enum door_kind door)
{
	struct msg m = msg_new(MSG_JOB_OPEN, 0);
	int pair[2];

	if (fd_socketpair(pair) == -1)
		job_fail("cannot make a socket: %s", strerror(errno));

	m.fd = pair[1];
	msg_put_u32(&m, sandbox);
	msg_put_u32(&m, door);
	ask(&m);
	return pair[0];
}

void
job_stop_sandboxes(void)
{
	struct msg m = msg_new(MSG_JOB_STOP, 0);

	ask(&m);
}

void
job_stop_sandbox(enum sandbox_kind sandbox)
{
	struct msg m = msg_new(MSG_JOB_STOP_ONE, 0);

	msg_put_u32(&m, sandbox);
	ask(&m);
}

void
job_set_hosts(const struct strv *hosts)
{
	struct msg m = msg_new(MSG_JOB_HOSTS, 0);

	msg_put_strv(&m, hosts);
	ask(&m);
}
