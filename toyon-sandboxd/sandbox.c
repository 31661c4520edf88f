/* One sandbox of a site, and the doors into it. */

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/runner.h"
#include "toyon-sandboxd/site.h"
#include "toyon-sandboxd/spawn.h"
#include "toyon-sandboxd/walls/launch.h"
#include "toyon-sandboxd/watch.h"

struct knock {
	TAILQ_ENTRY(knock) entry;
	struct asker asker;
	struct msg door;
	bool report_stale;
};

void
sandbox_init(struct sandbox *box, struct site *site, enum sandbox_kind kind)
{
	box->site = site;
	box->kind = kind;
	TAILQ_INIT(&box->knocks);
}

bool
sandbox_wanted(const struct sandbox *box)
{
	return !TAILQ_EMPTY(&box->knocks);
}

bool
sandbox_exists(const struct sandbox *box)
{
	return box->process != NULL;
}

bool
sandbox_stopping(const struct sandbox *box)
{
	return box->process != NULL && box->worker == NULL;
}

void
sandbox_knock(struct sandbox *box, struct asker asker, enum door_kind kind,
    const struct strv *env, int sock, bool report_stale)
{
	struct knock *knock = xcalloc(1, sizeof(*knock));

	knock->asker = asker;
	knock->report_stale = report_stale;
	knock->door = msg_new(MSG_DOOR, 0);
	knock->door.fd = sock;
	msg_put_u32(&knock->door, kind);
	msg_put_strv(&knock->door, env);

	TAILQ_INSERT_TAIL(&box->knocks, knock, entry);
	site_changed(box->site);
}

void
sandbox_refuse(struct sandbox *box, const char *why)
{
	struct knock *knock, *next;

	TAILQ_FOREACH_SAFE(knock, &box->knocks, entry, next) {
		asker_fail(knock->asker, "%s", why);
		msg_free(&knock->door);
		free(knock);
	}
	TAILQ_INIT(&box->knocks);
	site_changed(box->site);
}

static void
admit(struct sandbox *box)
{
	struct knock *knock, *next;

	TAILQ_FOREACH_SAFE(knock, &box->knocks, entry, next) {
		bool stale = knock->report_stale &&
		    watch_stale(&box->site->spec);

		box->doors++;
		chan_send(box->worker, &knock->door);
		asker_done(knock->asker, stale ? "stale" : NULL);
		free(knock);
	}
	TAILQ_INIT(&box->knocks);
}

/* The worker ends its processes and exits when its channel closes. */
static void
hang_up(void *arg)
{
	struct sandbox *box = arg;

	chan_free(&box->worker);
	spawn_end(box->process, 0);
}

void
sandbox_stop(struct sandbox *box)
{
	if (box->process != NULL) {
		box->dismissed = true;
		hang_up(box);
	}
}

void
sandbox_kill(struct sandbox *box)
{
	sandbox_stop(box);
	if (box->process != NULL)
		spawn_end(box->process, SIGKILL);
}

static bool
handle_ready(void *arg, struct msg *m)
{
	struct sandbox *box = arg;

	box->ready = true;
	site_changed(box->site);
	return true;
}

static bool
handle_idle(void *arg, struct msg *m)
{
	struct sandbox *box = arg;
	uint32_t seen = msg_get_u32(m);

	if (!msg_end(m))
		return false;

	/* If the counts differ, a door is on its way to the worker. */
	if (seen == box->doors)
		sandbox_stop(box);
	return true;
}

static const struct msg_rule from_worker[] = {
	{ MSG_READY, MSG_NO_FD, handle_ready },
	{ MSG_IDLE, MSG_NO_FD, handle_idle },
	{ MSG_NONE },
};

static bool
is_running(const struct sandbox *box)
{
	return box->worker != NULL;
}

static void
ended(void *arg, int code, const char *said)
{
	struct sandbox *box = arg;
	char *why;

	if (!box->dismissed)
		log_warnx("%s: a sandbox ended with status %d: %s",
		    box->site->spec.id, code, said);

	if (!box->dismissed && box->doors == 0) {
		why = launch_explain(said);
		sandbox_refuse(box, why);
		free(why);
	}

	chan_free(&box->worker);
	box->process = NULL;
	box->ready = box->dismissed = false;
	box->doors = 0;

	/* If none runs, the next to start clears up. */
	if (site_any(box->site, is_running))
		runner_unlock(box->site);
	site_changed(box->site);
}

static void
run(void *arg)
{
	const struct sandbox *box = arg;

	log_init("toyon", false);
	launch(&box->site->spec, box->kind, box->first);
}

static void
start(struct sandbox *box)
{
	const struct network *net = &box->site->network;
	struct spawn_plan plan = { run, ended, box,
		{ net->namespaces[0], net->namespaces[1] },
		net->namespace_count };
	char *why = NULL;
	int sock;

	box->first = !site_any(box->site, sandbox_exists);

	/* The guard comes first, so that no change can slip in before it. */
	if (box->kind <= SANDBOX_SETUP)
		why = watch_site(box->site);
	if (why == NULL && (box->process = spawn(&plan, &sock)) != NULL) {
		box->worker = chan_new(sock, "a worker", from_worker, hang_up,
		    box);
		return;
	}

	if (why == NULL)
		why = xasprintf("cannot start a sandbox: %s", strerror(errno));
	sandbox_refuse(box, why);
	free(why);
}

/* The first clears up after those before it, and must have the site alone. */
static bool
delays_others(const struct sandbox *box)
{
	return sandbox_stopping(box) ||
	    (sandbox_exists(box) && box->first && !box->ready);
}

void
sandbox_advance(struct sandbox *box)
{
	const struct network *net = &box->site->network;

	if (!sandbox_wanted(box) || !network_exists(net))
		return;

	if (box->process == NULL && !site_any(box->site, delays_others))
		start(box);
	else if (box->ready && box->worker != NULL && net->made &&
	    network_settled(net))
		admit(box);
}
