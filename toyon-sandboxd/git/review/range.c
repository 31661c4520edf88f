/* Which two commits a review compares. */

#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/archive/shelf.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/review/checkpoint.h"
#include "toyon-sandboxd/git/review/range.h"
#include "toyon-sandboxd/git/sides/snapshot.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/job.h"

/*
 * A history can be made to fork from the base in two places, so that comparing
 * with either hides changes.  Then the merge itself is what is shown.
 */
struct range
range_of_work(const struct worktree *w, const char *work)
{
	const char *base = git_commit(&w->shared, w->base);
	struct strv forks = { 0 };

	history_forks(&w->shared, base, work, &forks);
	if (forks.n == 0)
		return (struct range){ git_empty_tree(&w->shared), work, work };
	if (forks.n == 1)
		return (struct range){ forks.v[0], work, work };
	return (struct range){ base, history_merge(&w->shared, base, work).tree,
		work };
}

static const char *
present(struct worktree *w)
{
	worktree_lock(w);
	if (shelf_holds(w))
		return git_commit(&w->shared, worktree_ref(w, "archive"));

	sync_worktree(w);
	return snapshot_keep(w, worktree_ref(w, "shown"));
}

static struct range
of_turn(struct worktree *w, const char *number)
{
	const char *from = checkpoint_require(w, number);
	const char *to = checkpoint_after(w, number);

	return (struct range){ from, *to != '\0' ? to : present(w), "" };
}

static const char *
find(const struct worktree *w, const char *id, const char *type)
{
	const char *found = git_try(&w->shared, "rev-parse", "--quiet",
	    "--verify", "--end-of-options", xasprintf("%s^{%s}", id, type),
	    NULL);

	if (found == NULL)
		job_fail("there is no %s %s; toyonctl log %s lists the commits",
		    type, id, w->spec->id);
	return git_id(found);
}

static struct range
of_commit(const struct worktree *w, const char *id)
{
	const char *commit = find(w, id, "commit");
	const char *parent = git_commit(&w->shared, xasprintf("%s^", commit));

	return (struct range){ *parent != '\0' ? parent :
						 git_empty_tree(&w->shared),
		commit, "" };
}

struct range
range_choose(struct worktree *w, const struct strv *args)
{
	const char *kind = args->v[0], *value = args->v[1];
	struct strv ends = { 0 };

	if (strcmp(kind, "turn") == 0)
		return of_turn(w, value);
	if (strcmp(kind, "commit") == 0)
		return of_commit(w, value);
	if (strcmp(kind, "range") != 0)
		return range_of_work(w, present(w));

	strv_split(&ends, value, ".");
	if (ends.n != 2)
		job_fail("a range is two ids with .. between them");
	return (struct range){ find(w, ends.v[0], "object"),
		find(w, ends.v[1], "object"), "" };
}
