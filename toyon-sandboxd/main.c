/*
 * toyon-sandboxd starts every program that Toyon runs.  It cannot be confined,
 * as its sandboxes would inherit that, so the dispatcher reads nothing but
 * typed messages, and leaves the work to short-lived children.
 */

#include <signal.h>
#include <stdlib.h>

#include "lib/ipc/child.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/life/intact.h"
#include "toyon-sandboxd/homewatch.h"
#include "toyon-sandboxd/runner.h"
#include "toyon-sandboxd/site.h"
#include "toyon-sandboxd/spawn.h"

/* If not, the request has been refused. */
static bool
is_intact(const struct msg *m, const struct spec *spec, enum need need)
{
	char *why = homewatch_check() ?
	    intact_fault(spec, need) :
	    xstrdup("TOYON_HOME has been moved or deleted, so Toyon is "
		    "stopping");
	bool intact = why == NULL;

	if (!intact)
		asker_fail(asker_of(&engine_line, m), "%s", why);
	free(why);
	return intact;
}

static bool
handle_open(void *arg, struct msg *m)
{
	struct strv env = { 0 };
	enum sandbox_kind sandbox;
	enum door_kind door;
	struct spec spec;

	spec_get(m, &spec);
	sandbox = msg_get_below(m, SANDBOX_KINDS);
	door = msg_get_below(m, DOOR_KINDS);
	msg_get_strv(m, &env);

	/* The other kinds have weaker walls, and are for jobs alone. */
	if (sandbox != SANDBOX_WORK && sandbox != SANDBOX_AGENT &&
	    sandbox != SANDBOX_LOGIN)
		m->bad = true;

	if (msg_end(m) && is_intact(m, &spec, NEED_FOLDERS)) {
		struct site *site = site_update(&spec);

		/* A setup that was cut short has not ended its own. */
		if (sandbox == SANDBOX_AGENT && door == DOOR_RUN)
			sandbox_stop(&site->sandboxes[SANDBOX_SETUP]);
		sandbox_knock(&site->sandboxes[sandbox],
		    asker_of(&engine_line, m), door, &env, msg_take_fd(m),
		    true);
	}
	strv_free(&env);
	spec_free(&spec);
	return msg_end(m);
}

static bool
handle_update(void *arg, struct msg *m)
{
	struct spec spec;

	spec_get(m, &spec);
	if (msg_end(m))
		site_await(site_update(&spec), asker_of(&engine_line, m));
	spec_free(&spec);
	return msg_end(m);
}

static bool
handle_stop(void *arg, struct msg *m)
{
	struct site *site = site_find(msg_get_id(m));

	if (!msg_end(m))
		return false;

	if (site != NULL) {
		if (m->type == MSG_SANDBOX_SWEEP)
			sandbox_stop(&site->sandboxes[SANDBOX_AGENT]);
		else
			site_stop(site);
		site_await(site, asker_of(&engine_line, m));
	} else
		asker_done(asker_of(&engine_line, m), NULL);
	return true;
}

static bool
handle_job(void *arg, struct msg *m)
{
	struct strv args = { 0 };
	const struct job *job;
	struct spec spec;
	bool fine;

	spec_get(m, &spec);
	job = job_find(msg_get_str(m));
	msg_get_strv(m, &args);

	fine = msg_end(m) && job != NULL && args.n >= job->min_args &&
	    args.n <= job->max_args;
	if (fine && is_intact(m, &spec, NEED_NOTHING))
		runner_start(site_update(&spec), job, &args,
		    asker_of(&engine_line, m));
	strv_free(&args);
	spec_free(&spec);
	return fine;
}

static bool
handle_job_end(void *arg, struct msg *m)
{
	struct asker asker = asker_of(&engine_line, m);

	runner_end(&asker);
	return msg_end(m);
}

static const struct msg_rule from_engine[] = {
	{ MSG_SANDBOX_OPEN, MSG_NEEDS_FD, handle_open },
	{ MSG_SANDBOX_UPDATE, MSG_NO_FD, handle_update },
	{ MSG_SANDBOX_STOP, MSG_NO_FD, handle_stop },
	{ MSG_SANDBOX_SWEEP, MSG_NO_FD, handle_stop },
	{ MSG_JOB, MSG_NO_FD, handle_job },
	{ MSG_JOB_END, MSG_NO_FD, handle_job_end },
	{ MSG_NONE },
};

/* Nothing may run that no engine knows of. */
static void
lose_engine(void *arg)
{
	struct site *site;

	line_close(&engine_line);
	runner_end(NULL);
	LIST_FOREACH(site, &sites, entry)
		site_refuse(site, "Toyon is stopping");
}

static void
meet_engine(int sock)
{
	lose_engine(NULL);
	line_open(&engine_line,
	    chan_new(sock, "the engine", from_engine, lose_engine, NULL));
}

static bool
handle_peer(void *arg, struct msg *m)
{
	static child_meet_fn *const meet[ROLE_COUNT] = {
		[ROLE_ENGINE] = meet_engine,
		[ROLE_EGRESS] = network_meet_egress,
	};

	return child_meet(m, meet);
}

static const struct msg_rule from_parent[] = {
	{ MSG_PEER, MSG_NEEDS_FD, handle_peer },
	{ MSG_NONE },
};

static void
shut_down(void)
{
	lose_engine(NULL);
	spawn_shut_down();
}

static void
terminated(int signal, short what, void *arg)
{
	shut_down();
}

int
main(void)
{
	child_init(ROLE_SANDBOXD);
	spawn_init();
	homewatch_init();
	loop_signal(SIGTERM, terminated, NULL);
	child_on_orphaned(shut_down);
	child_run(from_parent);
}
