/* What an agent is told, and trusted with, each time that it starts. */

#include "toyond/engine/chat/briefing.h"
#include "toyond/engine/worktree/worktree.h"

/* Outside auto they could answer for the user. */
bool
briefing_trusts(const struct worktree *w)
{
	return w->mode == MODE_AUTO && w->hooks_approved;
}

static void
about_git(const struct worktree *w, struct buf *text)
{
	buf_addf(text,
	    "You work in a sandboxed git worktree that Toyon made, on the "
	    "branch %s. Commit there as you see fit. Do not push, delete "
	    "branches, or use git worktree or gh pr: the user reviews your "
	    "work and lands it.\n",
	    w->branch);
}

static void
about_check(const struct worktree *w, struct buf *text)
{
	if (w->project->settings.check != NULL)
		buf_addf(text,
		    "The work can land only if this passes, and Toyon runs it "
		    "after your turn: %s\n",
		    w->project->settings.check);
}

/* On its PATH, a file of the worktree's could stand in for the agent's own. */
static void
about_python(const struct worktree *w, struct buf *text)
{
	const char *venv = settings_venv(&w->project->settings);

	if (venv != NULL)
		buf_addf(text,
		    "The project's Python packages are in %s, which is not on "
		    "your PATH: run %s/bin/python.\n",
		    venv, venv);
}

static void
about_plan(const struct worktree *w, struct buf *text)
{
	if (w->mode == MODE_PLAN)
		buf_adds(text,
		    "The user wants a plan first, so the worktree is "
		    "read-only. Read what you need, then give the whole plan. "
		    "You will be told when it is approved.\n");
}

/* Each adds whole lines, or nothing. */
static void (*const topics[])(const struct worktree *, struct buf *) = {
	about_git,
	about_check,
	about_python,
	about_plan,
};

char *
briefing_instructions(const struct worktree *w)
{
	struct buf text = { 0 };

	for (size_t i = 0; i < nitems(topics); i++)
		topics[i](w, &text);
	buf_trim(&text);
	return buf_take(&text);
}
