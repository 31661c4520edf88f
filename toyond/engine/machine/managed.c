/* The managed policy in force, and who must hear when it changes. */

#include "toyond/engine/machine/managed.h"
#include "lib/loop.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/events.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/branded.h"
#include "toyond/engine/machine/comply.h"
#include "toyond/engine/machine/remote.h"
#include "toyond/engine/machine/updates.h"
#include "toyond/engine/walls/refusals.h"

#define PATIENCE_MS 5000

struct policy managed;

static struct chan *policyd;
static struct event *patience;
static bool known;

/* Questions to toyon-policyd are numbered; an answer settles all before it. */
static uint32_t asked, answered;

/*
 * Whatever runs by the policy's leave is brought into line here: when the
 * policy is first known, and at each change.
 */
static void
policy_changed(void)
{
	remote_enforce();
	branded_apply(); /* which tells egress of the hosts as well */
	comply_all();
	updates_schedule();
	events_stale("agents", NULL);
	events_stale("policy", NULL);
}

/* Takes the policy. */
static void
adopt(struct policy *fresh, uint32_t question)
{
	json_t *before = policy_to_json(&managed), *now = policy_to_json(fresh);

	policy_free(&managed);
	managed = *fresh;
	known = true;
	if (!json_equal(before, now))
		policy_changed();
	json_decref(before);
	json_decref(now);

	if (question > answered)
		answered = question;
	if (answered == asked)
		event_del(patience);
	task_wake(&managed);
}

static bool
handle_policy(void *arg, struct msg *m)
{
	struct policy policy;

	policy_get(m, &policy);
	if (!msg_end(m) || m->id > asked) {
		policy_free(&policy);
		return false;
	}
	adopt(&policy, m->id);
	return true;
}

static const struct msg_rule from_policyd[] = {
	{ MSG_POLICY, MSG_NO_FD, handle_policy },
	{ MSG_NONE },
};

static void
policyd_silent(int fd, short what, void *arg)
{
	struct policy closed = { 0 };

	policy_close(&closed, NULL,
	    "toyon-policyd does not answer; see toyonctl logs");
	adopt(&closed, asked);
}

static void
ask(void)
{
	if (answered == asked)
		loop_after(patience, PATIENCE_MS);
	chan_send_empty(policyd, MSG_POLICY_ASK, ++asked);
}

/* The question is for its successor, and starts the wait for one. */
static void
policyd_closed(void *arg)
{
	chan_free(&policyd);
	ask();
}

void
managed_init(void)
{
	patience = loop_timer(policyd_silent, NULL);
	policy_close(&managed, NULL, "it has not been read yet");
	ask();
}

void
managed_meet_policyd(int sock)
{
	chan_free(&policyd);
	policyd = chan_new(sock, "toyon-policyd", from_policyd, policyd_closed,
	    NULL);
	ask();
}

bool
managed_known(void)
{
	return known;
}

void
managed_tell_egress(void)
{
	struct msg m = msg_new(MSG_NET_LIMITS, 0);

	if (!known)
		return;
	policy_put(&m, &managed);
	msg_put_bool(&m, branded_claimed());
	refusals_tell_egress(&m);
}

enum step
managed_ask(struct task *t)
{
	ask();
	t->mark = asked;
	return STEP_NEXT;
}

enum step
managed_await(struct task *t)
{
	if (answered < t->mark)
		return task_wait(t, &managed);
	t->mark = 0;
	return STEP_NEXT;
}

enum step
managed_await_first(struct task *t)
{
	return known ? STEP_NEXT : task_wait(t, &managed);
}

enum step
managed_require(struct task *t, enum policy_key key, const char *what)
{
	char *why = policy_forbids(&managed, key, what);

	return why == NULL ? STEP_NEXT : task_fail_with(t, 403, why);
}

static enum step
reply_policy(struct task *t)
{
	return client_reply(t, policy_to_json(&managed));
}

step_fn *const op_policy[] = { MANAGED, reply_policy, NULL };
