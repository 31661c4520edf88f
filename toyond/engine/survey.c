/* What the engine knows of the machine but cannot read for itself. */

#include <stdlib.h>
#include <string.h>

#include "lib/home.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/engine/login.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/survey.h"
#include "toyond/engine/worktree.h"

#define POLICY_PATIENCE_MS 5000

struct survey survey;

static struct chan *policyd;
static struct event *patience;

/* Questions to toyon-policyd are numbered; an answer settles all before it. */
static uint32_t asked, answered;

static void
settle(uint32_t question)
{
	answered = question;
	if (answered == asked)
		event_del(patience);
	task_wake(&survey.policy);
}

static bool
handle_policy(void *arg, struct msg *m)
{
	struct policy policy = { 0 };

	policy_get(m, &policy);
	if (!msg_end(m) || m->id > asked || m->id <= answered) {
		policy_free(&policy);
		return msg_end(m) && m->id <= asked;
	}

	policy_free(&survey.policy);
	survey.policy = policy;
	settle(m->id);
	return true;
}

static const struct msg_rule from_policyd[] = {
	{ MSG_POLICY, MSG_NO_FD, handle_policy },
	{ MSG_NONE },
};

static void
policyd_silent(int fd, short what, void *arg)
{
	policy_close(&survey.policy,
	    "toyon-policyd does not answer; see toyonctl logs");
	settle(asked);
}

static void
policyd_closed(void *arg)
{
	chan_free(&policyd);
}

void
survey_meet_policyd(int sock)
{
	chan_free(&policyd);
	policyd = chan_new(sock, "toyon-policyd", from_policyd, policyd_closed,
	    NULL);
	if (answered != asked)
		chan_send_empty(policyd, MSG_POLICY_ASK, asked);
}

enum step
survey_begin(struct task *t)
{
	if (patience == NULL)
		patience = loop_timer(policyd_silent, NULL);
	if (answered == asked)
		loop_after(patience, POLICY_PATIENCE_MS);

	t->mark = ++asked;
	chan_send_empty(policyd, MSG_POLICY_ASK, asked);
	return sandboxd_errand(t, "survey", NULL);
}

enum step
survey_begin_if_asleep(struct task *t)
{
	if (!survey.taken || !t->worktree->awake)
		return survey_begin(t);

	t->mark = 0;
	return STEP_NEXT;
}

static void
take_catalog(const char *text, const char *unreadable)
{
	struct catalog fresh = { 0 };

	free(survey.catalog_fault);
	survey.catalog_fault = catalog_load(&fresh, text, strlen(text));
	login_add_keys(&fresh);
	if (*unreadable != '\0')
		xstrset(&survey.catalog_fault, unreadable);

	/* A slip in the file must not change the walls of an agent at work. */
	if (survey.catalog_fault != NULL && survey.taken)
		catalog_free(&fresh);
	else {
		catalog_free(&survey.catalog);
		survey.catalog = fresh;
	}
}

enum step
survey_finish(struct task *t)
{
	if (t->mark == 0)
		return STEP_NEXT;
	if (answered < t->mark)
		return task_wait(t, &survey.policy);

	take_catalog(task_result(t, 0), task_result(t, 1));

	strv_free(&survey.mirrors);
	strv_split(&survey.mirrors, task_result(t, 2), " ");

	strv_free(&survey.withheld);
	strv_split(&survey.withheld, task_result(t, 3), " ");

	strv_free(&survey.adapters);
	for (size_t i = 4; i < t->results.n; i += 2)
		strv_setenv(&survey.adapters, task_result(t, i),
		    task_result(t, i + 1));

	survey.taken = true;
	return STEP_NEXT;
}

const struct agent *
survey_agent(const char *id, char **why)
{
	const struct agent *agent = catalog_find(&survey.catalog, id);

	if (survey.catalog_fault != NULL)
		*why = xstrdup(survey.catalog_fault);
	else if (agent == NULL)
		*why = xasprintf("there is no agent \"%s\"; toyonctl agents "
				 "lists them, and %s/agents.json adds more",
		    id, home_dir());
	else
		*why = policy_forbids_agent(&survey.policy, id, agent->custom);
	return *why == NULL ? agent : NULL;
}

bool
survey_installed(const struct agent *agent)
{
	const char *have = strv_getenv(&survey.adapters, agent->id);
	char *want = strv_join(&agent->packages, " ");
	bool installed = strcmp(have != NULL ? have : "", want) == 0;

	free(want);
	return installed || agent->custom;
}
