/*
 * toyon-worker: the first process of a sandbox.  When it exits, all that is
 * left there ends.
 *
 * Linux drops any signal that a sandbox sends to its process 1, SIGKILL
 * and SIGSTOP too, unless that process has a handler for it.  So the worker
 * handles SIGCHLD alone, and is told to stop by the end of its channel.
 */

#include <sys/stat.h>
#include <sys/wait.h>

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/ipc/chan.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/system/process.h"
#include "toyon-sandboxd/worker/doors.h"
#include "toyon-sandboxd/worker/inmates.h"
#include "toyon-sandboxd/worker/plan.h"
#include "toyon-sandboxd/worker/servers.h"
#include "toyon-sandboxd/worker/services.h"
#include "toyon-sandboxd/worker/terminals.h"

#define IDLE_MS (10 * 60 * 1000)
#define STOP_MS 1000

static struct chan *dispatcher;
static struct event *idle_timer;
static uint32_t doors_given;

static void
say_idle(int fd, short what, void *arg)
{
	struct msg m = msg_new(MSG_IDLE, 0);

	msg_put_u32(&m, doors_given);
	chan_send(dispatcher, &m);
}

/* For whenever a door or a process has gone. */
static void
take_stock(void)
{
	if (dispatcher == NULL && !inmates_any())
		exit(0);
	if (!doors_any() && !services_any_door() && !inmates_any() &&
	    !evtimer_pending(idle_timer, NULL))
		loop_after(idle_timer, IDLE_MS);
}

static void
reap(int signal, short what, void *arg)
{
	int status;
	pid_t pid;

	/* A command that we stopped has no exit code of its own to report. */
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
		if (dispatcher != NULL) {
			doors_reaped(pid, status);
			terminals_reaped(pid, status);
			servers_reaped(pid);
		}
	take_stock();
}

static bool
handle_door(void *arg, struct msg *m)
{
	enum door_kind kind = msg_get_below(m, DOOR_KINDS);
	struct strv env = { 0 };
	bool fine;

	msg_get_strv(m, &env);
	if ((fine = msg_end(m))) {
		doors_given++;
		evtimer_del(idle_timer);
		if (kind == DOOR_SERVICES)
			services_add_door(msg_take_fd(m));
		else
			doors_add(msg_take_fd(m), kind, &env);
	}
	strv_free(&env);
	return fine;
}

static const struct msg_rule from_dispatcher[] = {
	{ MSG_DOOR, MSG_NEEDS_FD, handle_door },
	{ MSG_NONE },
};

static void
stop_waiting(int fd, short what, void *arg)
{
	exit(0);
}

static void
stop(void *arg)
{
	chan_free(&dispatcher);
	inmates_signal(SIGTERM);
	inmates_signal(SIGCONT);

	/* A shell on a terminal takes no notice of SIGTERM. */
	while (!TAILQ_EMPTY(&terminals))
		terminals_close(TAILQ_FIRST(&terminals));
	loop_after(loop_timer(stop_waiting, NULL), STOP_MS);
	take_stock();
}

static void
read_plan(struct plan *plan)
{
	static struct msg m;

	if (file_read_fd(PLAN_FD, &m.body, MSG_MAX) == -1)
		fatal("cannot read the plan");
	if (!plan_get(&m, plan))
		fatalx("the plan is from another version; restart Toyon");
	closefrom(PLAN_FD);
}

/* From here on, nothing inside has a way to write to the launcher's stream. */
static void
fall_silent(void)
{
	const int kept[] = { -1, -1, -1, PROTO_FD };

	fd_arrange(kept, nitems(kept));
}

int
main(void)
{
	static struct plan plan;
	struct msg ready = msg_new(MSG_READY, 0);

	log_init("toyon-worker", false);
	inmates_init();
	process_forbid_tracing();
	process_reset_signals();
	umask(022);
	plan_restrict();
	read_plan(&plan);
	plan_sow(&plan);
	fall_silent();

	plan_watch();
	doors_init(&plan, take_stock);
	services_init(&plan, take_stock);
	idle_timer = loop_timer(say_idle, NULL);
	loop_signal(SIGCHLD, reap, NULL);
	dispatcher = chan_new(PROTO_FD, "the dispatcher", from_dispatcher, stop,
	    NULL);

	msg_put_u32(&ready, 0);
	chan_send(dispatcher, &ready);
	take_stock();
	loop_run();
}
