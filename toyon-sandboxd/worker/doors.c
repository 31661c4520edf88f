/* The worker's side of the doors. */

#include <sys/queue.h>

#include <signal.h>
#include <stdlib.h>

#include "lib/ipc/chan.h"
#include "lib/loop.h"
#include "lib/system/process.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/doors.h"
#include "toyon-sandboxd/worker/files.h"
#include "toyon-sandboxd/worker/resolve.h"
#include "toyon-sandboxd/worker/servers.h"
#include "toyon-sandboxd/worker/spawn.h"

/* How long a command has to tidy up once its door has closed. */
#define GRACE_MS 2000

struct door {
	LIST_ENTRY(door) entry;
	struct chan *chan; /* NULL once it has closed */
	struct strv env;

	pid_t pid; /* of its command, and so of the group; 0 before MSG_RUN */
	bool running;
	bool terminal;
	struct event *grace;
};

static LIST_HEAD(, door) doors;
static const struct plan *plan;
static void (*door_gone)(void);

static void
door_free(struct door *d)
{
	LIST_REMOVE(d, entry);
	chan_free(&d->chan);
	loop_free(&d->grace);
	strv_free(&d->env);
	free(d);
	door_gone();
}

static void
signal_group(const struct door *d, int number)
{
	/* A child just forked may not have made its group yet. */
	if (kill(-d->pid, number) == -1 && d->running)
		kill(d->pid, number);
}

static void
grace_over(int fd, short what, void *arg)
{
	signal_group(arg, SIGKILL);
	door_free(arg);
}

static void
door_closed(void *arg)
{
	struct door *d = arg;

	if (!d->running) {
		door_free(d);
		return;
	}

	chan_free(&d->chan);
	signal_group(d, d->terminal ? SIGHUP : SIGTERM);
	signal_group(d, SIGCONT);
	d->grace = loop_timer(grace_over, d);
	loop_after(d->grace, GRACE_MS);
}

static void
start(struct door *d, const struct door_run *run, uint32_t id)
{
	int streams[3];

	if ((d->pid = spawn_run(run, streams)) == -1) {
		char *why =
		    xasprintf("cannot start a process in the sandbox: %s",
			spawn_failure());

		chan_send_str(d->chan, MSG_FAILED, id, why);
		free(why);
		return;
	}

	d->running = true;
	d->terminal = run->streams == RUN_TERMINAL;
	for (uint32_t i = 0; i < 3 && streams[i] != -1; i++) {
		struct msg m = msg_new(MSG_STREAM, id);

		msg_put_u32(&m, i);
		m.fd = streams[i];
		chan_send(d->chan, &m);
	}
}

static bool
handle_run(void *arg, struct msg *m)
{
	struct strv argv = { 0 }, added = { 0 }, env = { 0 };
	struct door_run run;
	struct door *d = arg;
	bool fine;

	msg_get_strv(m, &argv);
	msg_get_strv(m, &added);
	run.folder = msg_get_str(m);
	run.streams = msg_get_below(m, RUN_STREAM_KINDS);
	run.rows = msg_get_u32(m);
	run.columns = msg_get_u32(m);

	if ((fine = msg_end(m) && argv.n > 0 && d->pid == 0)) {
		strv_mergeenv(&env, &plan->env);
		strv_mergeenv(&env, &d->env);
		strv_mergeenv(&env, &added);
		run.argv = strv_list(&argv);
		run.env = strv_list(&env);
		if (*run.folder == '\0')
			run.folder = plan->folder;
		start(d, &run, m->id);
		if (d->running)
			servers_started(d->pid, &env);
	}

	strv_free(&argv);
	strv_free(&added);
	strv_free(&env);
	return fine;
}

static bool
handle_signal(void *arg, struct msg *m)
{
	int number = (int)msg_get_below(m, NSIG);
	struct door *d = arg;

	if (!msg_end(m))
		return false;
	if (d->running)
		signal_group(d, number);
	return true;
}

static bool
handle_resolve(void *arg, struct msg *m)
{
	struct msg answer = msg_new(MSG_RESOLVED, m->id);
	const char *path = msg_get_str(m);
	struct door *d = arg;
	enum access access;
	char *place;

	if (!msg_end(m))
		return false;

	place = resolve(plan, path, &access);
	msg_put_str(&answer, place);
	msg_put_u32(&answer, access);
	chan_send(d->chan, &answer);
	free(place);
	return true;
}

static bool
handle_file(void *arg, struct msg *m)
{
	return files_answer(plan, ((struct door *)arg)->chan, m);
}

static const struct msg_rule through_run_door[] = {
	{ MSG_RUN, MSG_NO_FD, handle_run },
	{ MSG_SIGNAL, MSG_NO_FD, handle_signal },
	{ MSG_NONE },
};

static const struct msg_rule through_files_door[] = {
	{ MSG_RESOLVE, MSG_NO_FD, handle_resolve },
	{ MSG_FILE_READ, MSG_NO_FD, handle_file },
	{ MSG_FILE_SAVE, MSG_NO_FD, handle_file },
	{ MSG_NONE },
};

void
doors_init(const struct plan *given, void (*gone)(void))
{
	plan = given;
	door_gone = gone;
}

void
doors_add(int sock, enum door_kind kind, const struct strv *env)
{
	struct door *d = xcalloc(1, sizeof(*d));

	strv_extend(&d->env, strv_list(env));
	d->chan = chan_new(sock, "a door",
	    kind == DOOR_RUN ? through_run_door : through_files_door,
	    door_closed, d);
	LIST_INSERT_HEAD(&doors, d, entry);
}

static void
report_exit(struct door *d, int status)
{
	struct msg m = msg_new(MSG_EXIT, 0);

	d->running = false;
	msg_put_u32(&m, (uint32_t)process_exit_code(status));
	chan_send(d->chan, &m);
}

void
doors_reaped(pid_t pid, int status)
{
	struct door *d, *next;

	LIST_FOREACH_SAFE(d, &doors, entry, next) {
		if (d->running && d->pid == pid)
			report_exit(d, status);

		/* An empty group's number may go to another at any time. */
		if (d->grace != NULL && !d->running && kill(-d->pid, 0) == -1)
			door_free(d);
	}
}

bool
doors_any(void)
{
	return !LIST_EMPTY(&doors);
}
