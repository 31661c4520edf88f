/* Each project's spare worktree. */

#include <stdlib.h>

#include "lib/log.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/naming.h"
#include "toyond/engine/worktree/sweep.h"
#include "toyond/engine/worktree/worktree.h"

#define QUIET_MS 1000

static struct event *timer;

static void
log_failure(struct task *t, unsigned status, const char *why)
{
	log_warnx("cannot make a spare worktree: %s", why);
}

/* After a kill, the record may name one that has become a worktree. */
static bool
has_id(const struct project *p)
{
	return p->spare.id != NULL && !store_has("worktrees", p->spare.id);
}

static enum step
drop_inherited(struct task *t)
{
	return t->project->spare.inherited ? spare_drop(t) : STEP_NEXT;
}

static enum step
record_id(struct task *t)
{
	struct project *p = t->project;
	const char *why;

	if (has_id(p) && !p->spare.inherited)
		return STEP_NEXT;

	p->spare.inherited = false;
	free(p->spare.id);
	p->spare.id = store_new_id("worktrees");
	if ((why = project_save(p)) == NULL)
		return STEP_NEXT;
	xstrset(&p->spare.id, NULL);
	return task_fail(t, 500, "%s", why);
}

static enum step
ask(struct task *t, const char *job, const char *const *args)
{
	const struct project *p = t->project;
	struct spec spec = { .id = p->spare.id,
		.project = p->id,
		.root = p->root,
		.gitdir = p->gitdir,
		.base = p->base,
		.branch = naming_branch(NULL, p->spare.id) };
	enum step next = sandboxd_job_for(t, &spec, job, args);

	free(spec.branch);
	return next;
}

static enum step
check_out(struct task *t)
{
	return ask(t, "spare", NULL);
}

static enum step
stage_dependencies(struct task *t)
{
	return ask(t, "stage", strv_list(&t->project->spare.dependencies));
}

static void
made(struct task *t)
{
	struct project *p;

	t->project->spare.making = false;
	task_wake(&t->project->spare);
	sweep_soon();
	TAILQ_FOREACH(p, &projects, entry)
		if (p->spare.wanted != 0)
			loop_after(timer, QUIET_MS);
}

/*
 * Whether the CPU is needed for a worktree that the user waits for, or a spare.
 */
static bool
is_crowded(void)
{
	const struct worktree *w;
	const struct project *p;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->phase == PHASE_PREPARING)
			return true;
	TAILQ_FOREACH(p, &projects, entry)
		if (p->spare.making)
			return true;
	return false;
}

/* Whatever is in the way now sets the timer again when it ends. */
static void
due(int fd, short what, void *arg)
{
	static step_fn *const steps[] = { drop_inherited, record_id, check_out,
		stage_dependencies, NULL };
	static const struct listener listener = { NULL, log_failure, made };
	struct project *p, *latest = TAILQ_FIRST(&projects);

	TAILQ_FOREACH(p, &projects, entry)
		if (p->spare.wanted > latest->spare.wanted)
			latest = p;
	if (latest->spare.wanted == 0 || is_crowded())
		return;

	latest->spare.wanted = 0;
	latest->spare.making = true;
	task_new(steps, &listener)->project = latest;
}

enum step
spare_want(struct task *t)
{
	struct spare *spare = &t->project->spare;

	strv_free(&spare->dependencies);
	json_to_strv(json_object_get(json_object_get(t->args, "offer"),
			 "dependencies"),
	    &spare->dependencies);
	spare->wanted = store_now();

	if (timer == NULL)
		timer = loop_timer(due, NULL);
	loop_after(timer, QUIET_MS);
	return STEP_NEXT;
}

enum step
spare_await(struct task *t)
{
	struct spare *spare = &t->project->spare;

	if (!spare->making)
		return STEP_NEXT;
	if (spare->dependencies.n > 0)
		task_progress(t, "Copying dependencies");
	return task_wait(t, spare);
}

enum step
spare_drop(struct task *t)
{
	struct project *p = t->project;
	enum step next;

	if (!has_id(p))
		return STEP_NEXT;
	task_tolerate(t);
	next = ask(t, "remove", ARGV("force", "spare"));
	if (t->calling)
		xstrset(&p->spare.id, NULL);
	return next;
}

char *
spare_take(struct project *p)
{
	char *id = p->spare.id;

	if (p->spare.making || p->spare.inherited || !has_id(p))
		return store_new_id("worktrees");
	p->spare.id = NULL;
	return id;
}
