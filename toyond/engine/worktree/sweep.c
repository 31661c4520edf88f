/* Deleting what jobs have discarded. */

#include "toyond/engine/worktree/sweep.h"
#include "lib/log.h"
#include "toyond/engine/sandboxd.h"

static bool sweeping, sweep_again;

static void
log_failure(struct task *t, unsigned status, const char *why)
{
	log_warnx("cannot delete old worktrees: %s", why);
}

static enum step
sweep(struct task *t)
{
	sweep_again = false;
	return sandboxd_errand(t, "sweep", NULL);
}

static void
swept(struct task *t)
{
	sweeping = false;
	if (sweep_again)
		sweep_soon();
}

void
sweep_soon(void)
{
	static step_fn *const steps[] = { sweep, NULL };
	static const struct listener listener = { NULL, log_failure, swept };

	sweep_again = true;
	if (!sweeping)
		task_new(steps, &listener);
	sweeping = true;
}
