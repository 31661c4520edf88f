/* Showing the sandbox the user's base, remote branches and tags. */

#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/handin.h"
#include "toyon-sandboxd/git/sides/hooks.h"
#include "toyon-sandboxd/jobs/job.h"

/* What to tell update-ref.  A name must go before a folder can take it. */
struct plan {
	struct buf deletions;
	struct buf updates;
	struct strv commits;
	const char *old_base; /* NULL unless the base is among them */
};

/* Lets go of each pin that the new commits make needless. */
static void
drop_covered_pins(const struct worktree *w, const struct buf *commits,
    const struct strv *pins, struct buf *orders)
{
	const char *keep = worktree_ref(w, "keep");
	struct buf out = git_pipe(&w->shared, commits, "rev-list", "--boundary",
	    "--stdin", "--not", xasprintf("--glob=%s/*", keep), NULL);
	struct strv lines = { 0 };

	strv_split(&lines, buf_str(&out), "\n");
	STRV_FOREACH(line, &lines)
		if (*line == '-' && strv_has(pins, line + 1))
			buf_addf(orders, "delete %s/%s\n", keep, line + 1);
}

void
handin_keep(const struct worktree *w, const char *const *commits)
{
	const char *keep = worktree_ref(w, "keep");
	struct strv pins = { 0 }, fresh = { 0 };
	struct buf list = { 0 }, orders = { 0 };

	strv_split(&pins,
	    git_ask(&w->shared, "for-each-ref", "--format=%(objectname)", keep,
		NULL),
	    "\n");
	for (; *commits != NULL; commits++)
		if (**commits != '\0' && !strv_has(&pins, *commits))
			strv_add_once(&fresh, *commits);
	if (fresh.n == 0)
		return;

	STRV_FOREACH(commit, &fresh) {
		buf_addf(&list, "%s\n", commit);
		buf_addf(&orders, "update %s/%s %s\n", keep, commit, commit);
	}
	if (pins.n > 0)
		drop_covered_pins(w, &list, &pins, &orders);
	git_pipe(&w->shared, &orders, "update-ref", "--stdin", NULL);
}

/* Both listings have a name and an id on each line, sorted by name. */
static struct plan
compare(const struct worktree *w, const char *before, const char *now)
{
	struct strv old = { 0 }, new = { 0 };
	struct plan plan = { 0 };

	strv_split(&old, before, " \n");
	strv_split(&new, now, " \n");
	for (size_t i = 0, j = 0; i + 1 < old.n || j + 1 < new.n;) {
		int order = i + 1 >= old.n ? 1 :
		    j + 1 >= new.n	   ? -1 :
					     strcmp(old.v[i], new.v[j]);
		const char *was = order <= 0 ? old.v[i + 1] : "";

		if (order < 0 && strcmp(old.v[i], w->base) != 0)
			buf_addf(&plan.deletions, "delete %s\n", old.v[i]);
		if (order >= 0 && strcmp(was, new.v[j + 1]) != 0) {
			buf_addf(&plan.updates, "update %s %s\n", new.v[j],
			    new.v[j + 1]);

			/* Tags are many, and seldom leave the history. */
			if (!text_starts(new.v[j], "refs/tags/"))
				strv_add(&plan.commits, new.v[j + 1]);
			if (strcmp(new.v[j], w->base) == 0)
				plan.old_base = was;
		}
		i += order <= 0 ? 2 : 0;
		j += order >= 0 ? 2 : 0;
	}
	return plan;
}

/* An agent may have committed on its copy of the base. */
static void
set_aside_base(struct worktree *w, struct plan *plan)
{
	const char *found = git_commit(&w->inner, w->base), *name;

	if (*found == '\0' || strcmp(found, plan->old_base) == 0 ||
	    strv_has(&plan->commits, found))
		return;

	name = xasprintf("%s-%.8s", w->spec->base, found);
	buf_addf(&plan->updates, "update refs/heads/%s %s\n", name, found);
	strv_addf(&w->notes,
	    "The sandbox's copy of %s had been moved. What it held is now on "
	    "the branch %s there.",
	    w->spec->base, name);
}

/* Without the list of where history is cut off, git looks for what is not. */
static void
hand_in_shallow(const struct worktree *w)
{
	const char *now = disk_read(xasprintf("%s/shallow", w->spec->gitdir));
	const char *record = worktree_path(w, "shallow");
	const char *target = xasprintf("%s/shallow", w->private_dir);
	struct buf text = { 0 };
	struct command copy = { .input = &text,
		.argv = *now != '\0' ? ARGV("tee", target) :
				       ARGV("rm", "-f", target) };

	if (strcmp(now, disk_read(record)) == 0)
		return;
	buf_adds(&text, now);
	if (git_run_program(&w->inner, &copy) != 0)
		job_fail("cannot write %s: %s", target, buf_str(&copy.err));
	disk_write(record, now);
}

static void
send_orders(const struct worktree *w, const struct buf *orders)
{
	if (orders->len > 0)
		git_pipe(&w->bulk, orders, "update-ref", "--no-deref", "-m",
		    "toyon: sync", "--stdin", NULL);
}

struct query *
handin_begin_listing(const struct worktree *w)
{
	return git_begin(&w->shared, "for-each-ref",
	    "--format=%(refname) %(objectname)", w->base, "refs/remotes",
	    "refs/tags", NULL);
}

bool
handin_is_current(const struct worktree *w, const char *refs)
{
	return strcmp(refs, disk_read(worktree_path(w, "handed"))) == 0 &&
	    strcmp(disk_read(xasprintf("%s/shallow", w->spec->gitdir)),
		disk_read(worktree_path(w, "shallow"))) == 0;
}

bool
handin_refs(struct worktree *w)
{
	const char *record = worktree_path(w, "handed");
	const char *before = disk_read(record);
	const char *now = git_end_ask(handin_begin_listing(w));
	struct plan plan;

	hand_in_shallow(w);
	hooks_hand_in(w);
	if (strcmp(before, now) == 0)
		return false;

	plan = compare(w, before, now);
	if (plan.old_base != NULL && w->inner.sandbox != SANDBOX_CHECKOUT) {
		/* The files would seem to undo all that it gained. */
		if (strcmp(git_head(&w->inner), w->base) == 0) {
			w->put_off = true;
			return false;
		}
		set_aside_base(w, &plan);
	}

	if (!w->spare)
		handin_keep(w, strv_list(&plan.commits));
	send_orders(w, &plan.deletions);
	send_orders(w, &plan.updates);
	disk_write(record, now);
	return true;
}
