/* Fetching the usual adapters before anyone asks for them. */

#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "lib/loop.h"
#include "toyond/engine/api/events.h"
#include "toyond/engine/chat/agent.h"
#include "toyond/engine/machine/prefetch.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/store.h"

#define KIND "prefetched"

/* The request that started the daemon goes first. */
#define DELAY_MS 1000

static struct strv tried;
static struct event *delay;

static const char *
load(const char *id, json_t *record)
{
	strv_add(&tried, id);
	return NULL;
}

static const char *
next_agent(void)
{
	for (const struct profile *const *p = profiles; *p != NULL; p++)
		if ((*p)->prefetched && !strv_has(&tried, (*p)->id))
			return (*p)->id;
	return NULL;
}

static enum step
fetch(struct task *t)
{
	char *why;
	const struct agent *agent = survey_agent(next_agent(), &why);

	free(why);
	if (agent == NULL || survey_installed(agent))
		return STEP_NEXT;
	task_tolerate(t);
	return agent_run_installer(t, agent, "prefetch");
}

static step_fn remember;
static step_fn *const steps[] = { SURVEY, fetch, remember, NULL };

static enum step
remember(struct task *t)
{
	const char *id = next_agent();

	if (t->error != NULL)
		log_info("%s", t->error);
	store_save(KIND, id, json_object());
	strv_add(&tried, id);
	events_stale("agents", NULL);
	return next_agent() != NULL ? task_continue(t, steps) : STEP_END;
}

static void
begin(int fd, short what, void *arg)
{

	loop_free(&delay);
	task_new(steps, NULL);
}

void
prefetch_init(void)
{
	const char *wish = getenv("TOYON_PREFETCH");

	if (wish != NULL && strcmp(wish, "off") == 0)
		return;
	store_load(KIND, load);
	if (next_agent() != NULL)
		loop_after(delay = loop_timer(begin, NULL), DELAY_MS);
}
