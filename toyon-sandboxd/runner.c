/* The dispatcher's side of a job. */

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/runner.h"
#include "toyon-sandboxd/spawn.h"

/* More than a server is given, so that its next run never meets its last. */
#define LASTING_GRACE_MS 15000

struct runner {
	LIST_ENTRY(runner) entry;
	struct spawn *process;
	struct site *site;
	const struct job *job;
	const struct strv *args; /* good until the fork */
	struct asker asker;
	struct line line;
	bool answered;
	bool checking_out; /* it has yet to stop that sandbox */
};

static LIST_HEAD(, runner) runners;

static bool
handle_progress(void *arg, struct msg *m)
{
	asker_send(((struct runner *)arg)->asker, m);
	return true;
}

static bool
handle_answer(void *arg, struct msg *m)
{
	struct runner *r = arg;

	r->answered = true;
	asker_send(r->asker, m);
	line_close(&r->line);
	return true;
}

static bool
handle_open(void *arg, struct msg *m)
{
	struct runner *r = arg;
	enum sandbox_kind sandbox = msg_get_below(m, SANDBOX_KINDS);
	enum door_kind door = msg_get_below(m, DOOR_KINDS);

	if (!msg_end(m))
		return false;

	r->checking_out |= sandbox == SANDBOX_CHECKOUT;
	sandbox_knock(&r->site->sandboxes[sandbox], asker_of(&r->line, m), door,
	    &(struct strv){ 0 }, msg_take_fd(m), false);
	return true;
}

static bool
handle_stop(void *arg, struct msg *m)
{
	struct runner *r = arg;

	r->checking_out = false;
	site_stop(r->site);
	site_await(r->site, asker_of(&r->line, m));
	return msg_end(m);
}

static bool
handle_stop_one(void *arg, struct msg *m)
{
	struct runner *r = arg;
	enum sandbox_kind sandbox = msg_get_below(m, SANDBOX_KINDS);

	if (!msg_end(m))
		return false;

	sandbox_stop(&r->site->sandboxes[sandbox]);
	site_await(r->site, asker_of(&r->line, m));
	return true;
}

static bool
handle_hosts(void *arg, struct msg *m)
{
	struct runner *r = arg;
	struct strv hosts = { 0 };

	msg_get_strv(m, &hosts);
	if (msg_end(m)) {
		site_set_hosts(r->site, &hosts);
		site_await(r->site, asker_of(&r->line, m));
	}
	strv_free(&hosts);
	return msg_end(m);
}

static const struct msg_rule from_job[] = {
	{ MSG_PROGRESS, MSG_NO_FD, handle_progress },
	{ MSG_DONE, MSG_MAY_HAVE_FD, handle_answer },
	{ MSG_FAILED, MSG_NO_FD, handle_answer },
	{ MSG_JOB_OPEN, MSG_NEEDS_FD, handle_open },
	{ MSG_JOB_STOP, MSG_NO_FD, handle_stop },
	{ MSG_JOB_STOP_ONE, MSG_NO_FD, handle_stop_one },
	{ MSG_JOB_HOSTS, MSG_NO_FD, handle_hosts },
	{ MSG_NONE },
};

static void
closed(void *arg)
{
	line_close(&((struct runner *)arg)->line);
}

static void
ended(void *arg, int code, const char *said)
{
	struct runner *r = arg;

	chan_drain(&r->line.chan);
	line_close(&r->line);
	if (*said != '\0')
		log_warnx("%s: %s: %s", r->site->spec.id, r->job->name, said);
	if (!r->answered)
		asker_fail(r->asker, "%s" PROTO_JOB_DIED " (status %d)%s%s",
		    r->job->name, code, *said != '\0' ? ": " : "; try again",
		    said);

	/* The next checkout has new folders, which this one would not see. */
	if (r->checking_out) {
		sandbox_refuse(&r->site->sandboxes[SANDBOX_CHECKOUT],
		    "another checkout was cut short; try again");
		sandbox_stop(&r->site->sandboxes[SANDBOX_CHECKOUT]);
	}
	if (!r->answered && r->job->run != job_unlock)
		runner_unlock(r->site);

	LIST_REMOVE(r, entry);
	r->site->jobs--;
	site_changed(r->site);
	free(r);
}

static void
run(void *arg)
{
	const struct runner *r = arg;

	job_main(r->job, &r->site->spec, r->args);
}

void
runner_start(struct site *site, const struct job *job, const struct strv *args,
    struct asker asker)
{
	struct runner *r = xcalloc(1, sizeof(*r));
	struct spawn_plan plan = { run, ended, r };
	int sock;

	*r = (struct runner){
		.site = site, .job = job, .args = args, .asker = asker
	};
	if ((r->process = spawn(&plan, &sock)) == NULL) {
		asker_fail(asker, "cannot start %s: %s", job->name,
		    strerror(errno));
		free(r);
		return;
	}

	line_open(&r->line, chan_new(sock, job->name, from_job, closed, r));
	LIST_INSERT_HEAD(&runners, r, entry);
	site->jobs++;
}

void
runner_unlock(struct site *site)
{
	runner_start(site, job_find("unlock"), &(struct strv){ 0 },
	    (struct asker){ 0 });
}

void
runner_end(const struct asker *asker)
{
	struct runner *r;

	LIST_FOREACH(r, &runners, entry)
		if (r->job->lasting &&
		    (asker == NULL ||
			(asker->line == r->asker.line &&
			    asker->id == r->asker.id)))
			spawn_end_within(r->process, SIGTERM, LASTING_GRACE_MS);
		else if (asker == NULL && !r->job->spared)
			spawn_end(r->process, SIGTERM);
}
