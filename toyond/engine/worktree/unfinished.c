/* Going on with what the last engine was doing to a worktree. */

#include <string.h>

#include "lib/log.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/sweep.h"
#include "toyond/engine/worktree/worktree.h"

static const char *const names[DOING_COUNT] = { NULL, "archive", "restore",
	"land", "afterLand", "remove" };

bool
unfinished_load(struct unfinished *u, const char *name)
{
	for (enum doing doing = 1; name != NULL && doing < DOING_COUNT; doing++)
		if (strcmp(name, names[doing]) == 0)
			u->doing = doing;
	return name == NULL || u->doing != DOING_NOTHING;
}

const char *
unfinished_name(const struct unfinished *u)
{
	return names[u->doing];
}

void
unfinished_begin(struct task *t, enum doing doing)
{
	t->worktree->unfinished = (struct unfinished){ doing, t->id };
	worktree_save(t->worktree);
}

static void
forget(struct worktree *w)
{
	w->unfinished = (struct unfinished){ 0 };
	worktree_save(w);
}

static void
failed(struct task *t, unsigned status, const char *why)
{
	struct worktree *w = t->worktree;

	if (w != NULL && w->phase == PHASE_BROKEN)
		log_warnx("%s: cannot remove it: %s", w->id, why);
	else if (w != NULL)
		chat_note(w, "That could not be finished: %s", why);
}

static void
finish(struct worktree *w, step_fn *const *steps)
{
	static const struct listener listener = { .failed = failed };
	struct task *t = task_new(steps, &listener);

	t->worktree = w;
	w->unfinished.task = t->id;
}

/* The chat has the note before the record ceases to ask for it. */
static void
tell(struct worktree *w, const char *what)
{
	static step_fn *const steps[] = { chat_flush, NULL };

	chat_note(w, "Toyon stopped %s.", what);
	finish(w, steps);
}

static void
go_on(struct worktree *w, const char *being, step_fn *const *steps)
{
	chat_note(w,
	    "Toyon stopped while the worktree was being %s, and now goes on "
	    "with that.",
	    being);
	finish(w, steps);
}

void
unfinished_resume(struct worktree *w)
{
	enum doing doing = w->unfinished.doing;
	bool archived = w->phase == PHASE_ARCHIVED;

	/* The branch may have been half moved. */
	if (doing != DOING_NOTHING && w->phase == PHASE_READY)
		sync_soon(w);

	if (doing == DOING_REMOVE) {
		log_info("%s: %s; removing it", w->id, w->error);
		finish(w, op_remove);
	} else if (doing == DOING_ARCHIVE && archived)
		go_on(w, "archived", op_archive_rest);
	else if (doing == DOING_ARCHIVE)
		tell(w, "before the worktree was archived; archive it again");
	else if (doing == DOING_RESTORE && archived)
		go_on(w, "restored", op_restore);
	else if (doing == DOING_LAND && w->landing.order.n > 0)
		tell(w, "during a landing, and now goes on with it");
	else if (doing == DOING_LAND)
		tell(w, "during a landing, before anything landed; land again");
	else if (doing == DOING_AFTER_LAND)
		tell(w,
		    w->project->settings.after_land.count > 0 ?
			"after the work had landed, and before afterLand was "
			"through; run what is left of that yourself" :
			"just after the work had landed");
	else if (doing != DOING_NOTHING)
		forget(w);
}

/* One that is half made or half removed is tried again at the next start. */
void
unfinished_task_ended(const struct task *t)
{
	struct worktree *w = t->worktree;
	bool died = t->error != NULL && sandboxd_job_died(t->error);
	enum doing doing;

	if (w == NULL || w->unfinished.task != t->id ||
	    w->phase == PHASE_BROKEN)
		return;

	/* A landing that fails may have set aside a checkout. */
	if ((doing = w->unfinished.doing) == DOING_LAND)
		sweep_soon();

	/* The engine may be next, and whoever asked may never hear. */
	if (died && w->phase == PHASE_READY &&
	    (doing == DOING_ARCHIVE ||
		(doing == DOING_LAND && w->landing.order.n == 0))) {
		unfinished_resume(w);
		return;
	}
	if (died)
		sync_soon(w);
	forget(w);
}
