/* The three ways to join work to the base. */

#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/land/method.h"
#include "toyon-sandboxd/git/sides/hooks.h"

static bool
wants_signature(const struct worktree *w)
{
	const char *value = git_try(&w->checkout, "config", "--bool",
	    "commit.gpgSign", NULL);

	return value != NULL && strcmp(value, "true") == 0;
}

static char *
field(const struct worktree *w, const char *commit, const char *format)
{
	return git_ask(&w->shared, "rev-list", "--max-count=1",
	    "--no-commit-header", "--date=raw",
	    xasprintf("--format=%s", format), commit, "--", NULL);
}

/* For a message that Toyon puts together, and the user commits or publishes. */
static char *
quote(const struct worktree *w, const char *commit, const char *format)
{
	const char *text = field(w, commit, format);
	struct buf lines = { 0 };

	for (; *text != '\0'; text++)
		if (!text_starts(text, "\r\n"))
			buf_add(&lines, text, 1);
	return text_visible(buf_str(&lines), lines.len, true);
}

/* The author is that of the commit model, or the user if that is NULL. */
static const char *
make_commit(const struct worktree *w, const char *tree,
    const char *const *parents, const char *message, const char *model)
{
	struct strv args = { 0 }, env = { 0 };
	struct buf text = { 0 };
	struct command commit = { .input = &text };

	if (model != NULL) {
		strv_setenv(&env, "GIT_AUTHOR_NAME", quote(w, model, "%an"));
		strv_setenv(&env, "GIT_AUTHOR_EMAIL", quote(w, model, "%ae"));
		strv_addf(&env, "GIT_AUTHOR_DATE=@%s", field(w, model, "%ad"));
	}
	strv_extend(&args,
	    ARGV("commit-tree",
		wants_signature(w) ? "--gpg-sign" : "--no-gpg-sign", tree));
	for (; *parents != NULL; parents++)
		if (**parents != '\0')
			strv_extend(&args, ARGV("-p", *parents));
	buf_adds(&text, message);
	buf_trim(&text);
	buf_adds(&text, "\n");

	commit.env = strv_list(&env);
	git_must(&w->checkout, &commit, strv_list(&args));
	buf_trim(&commit.out);
	return git_id(buf_str(&commit.out));
}

/* The work's commits that are merges, or those that are not, oldest first. */
static struct strv
own_commits(const struct worktree *w, const struct joining *j, bool merges)
{
	struct strv ids = { 0 };

	strv_split(&ids,
	    git_ask(&w->shared, "rev-list", "--reverse", "--topo-order",
		merges ? "--merges" : "--no-merges", j->work,
		*j->onto != '\0' ? xasprintf("^%s", j->onto) : NULL, NULL),
	    "\n");
	return ids;
}

const char *
method_merge(const struct worktree *w, const struct joining *j)
{
	const struct spec *spec = w->spec;

	/* No key is in the sandbox, so it takes a merge to hold a signature. */
	if (git_contains(&w->shared, j->work, j->onto) && !wants_signature(w))
		return j->work;
	if (j->for_review)
		return make_commit(w, j->tree, ARGV(j->work, j->onto),
		    xasprintf("Merge branch '%s' into %s", spec->base,
			spec->branch),
		    NULL);
	return make_commit(w, j->tree, ARGV(j->onto, j->work),
	    xasprintf("Merge branch '%s'", spec->branch), NULL);
}

/* Names the authors of all but the first, who is the new commit's own. */
static const char *
with_coauthors(const struct worktree *w, const char *message,
    const char *const *commits)
{
	struct strv authors = { 0 };
	struct buf text = { 0 };

	for (; *commits != NULL; commits++)
		strv_add_once(&authors, quote(w, *commits, "%an <%ae>"));

	buf_adds(&text, message);
	buf_trim(&text);
	for (size_t i = 1; i < authors.n; i++)
		buf_addf(&text, "%s\nCo-authored-by: %s", i == 1 ? "\n" : "",
		    authors.v[i]);
	buf_adds(&text, "\n");
	return buf_str(&text);
}

const char *
method_summary(const struct worktree *w, const struct joining *j)
{
	struct strv commits = own_commits(w, j, false);
	struct buf text = { 0 };

	if (*j->message != '\0')
		return j->message;
	if (commits.n == 1)
		return quote(w, commits.v[0], "%B");

	buf_addf(&text, "%s\n\n", j->title);
	STRV_FOREACH(commit, &commits)
		buf_addf(&text, "* %s\n", quote(w, commit, "%s"));
	return buf_str(&text);
}

const char *
method_squash(const struct worktree *w, const struct joining *j)
{
	struct strv commits = own_commits(w, j, false);
	const char *message = with_coauthors(w, method_summary(w, j),
	    strv_list(&commits));

	return make_commit(w, j->tree, ARGV(j->onto),
	    hooks_commit_msg(w, message), strv_list(&commits)[0]);
}

/*
 * What git cherry-pick would give: the stand-in forks at the commit's parent.
 */
static struct merge
pick(const struct worktree *w, const char *tree, const char *commit)
{
	const char *parent = git_commit(&w->shared, xasprintf("%s^", commit));

	return history_merge(&w->checkout,
	    history_stand_in(&w->shared, tree, parent), commit);
}

/*
 * A conflict that a merge of the base resolved would come up again.  So the
 * commits from there on become one, which holds the resolution.
 */
static const char *
fold(const struct worktree *w, const struct joining *j, const char *head,
    const char *const *commits)
{
	struct buf text = { 0 };

	for (const char *const *at = commits; *at != NULL; at++)
		buf_addf(&text, "%s\n", quote(w, *at, "%B"));
	if (*commits == NULL)
		buf_addf(&text, "Adapt to %s", w->spec->base);
	return make_commit(w, j->tree, ARGV(head),
	    with_coauthors(w, buf_str(&text), commits), *commits);
}

const char *
method_rebase(const struct worktree *w, const struct joining *j)
{
	struct strv commits = own_commits(w, j, false);
	const char *head = j->onto, *tree = git_tree(&w->shared, head);
	const char *const *next = strv_list(&commits);

	if (git_contains(&w->shared, j->work, j->onto) &&
	    own_commits(w, j, true).n == 0 && !wants_signature(w))
		return j->work;

	for (; *next != NULL; next++) {
		struct merge picked = pick(w, tree, *next);

		if (!picked.clean)
			break;
		if (strcmp(picked.tree, tree) != 0)
			head = make_commit(w, picked.tree, ARGV(head),
			    field(w, *next, "%B"), *next);
		tree = picked.tree;
	}
	return strcmp(tree, j->tree) == 0 ? head : fold(w, j, head, next);
}
