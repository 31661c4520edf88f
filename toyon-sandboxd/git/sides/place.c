/* Giving a worktree the files, or the HEAD, of a commit. */

#include <sys/stat.h>

#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/room.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/git/sides/overlooked.h"
#include "toyon-sandboxd/git/sides/place.h"
#include "toyon-sandboxd/git/sides/provided.h"
#include "toyon-sandboxd/git/sides/snapshot.h"
#include "toyon-sandboxd/git/sides/verbatim.h"
#include "toyon-sandboxd/jobs/job.h"

#define NOTES_MAX 20

static void
add_path(struct buf *paths, const char *path)
{
	buf_add(paths, path, strlen(path) + 1);
}

static void
leave(struct worktree *w, const char *path, const char *why)
{
	if (w->notes.n < NOTES_MAX)
		strv_addf(&w->notes, "%s was left as it is: %s.", path, why);
}

void
place_paths(const struct worktree *w, const char *commit,
    const struct buf *paths)
{
	struct git git;

	if (paths->len == 0)
		return;

	/* The whole commit is read, for its attributes. */
	git = snapshot_scratch_index(w);
	git_ask(&git, WHOLE, "read-tree", commit, NULL);
	git_pipe(&git, paths, WHOLE, "checkout-index", "--force", "-z",
	    "--stdin", NULL);
	verbatim_put_back(w, commit, paths);
}

/* A checkout that would overwrite anything in there is refused by git. */
static void
move_nested(struct worktree *w, const struct change *c)
{
	const char *folder = xasprintf("%s/%s", w->files, c->path);

	if (c->from.mode != c->to.mode ||
	    git_try(&w->bulk, "-C", folder, "--git-dir=.git", "checkout",
		"--quiet", "--no-overwrite-ignore", "--detach", c->to.id,
		NULL) == NULL)
		leave(w, c->path, "it is a repository of its own");
}

/*
 * The files that are not as the changes expect them: git was told to overlook
 * them, or could not read them, or they were edited a moment ago.
 */
static struct strv
find_unsaved(const struct worktree *w, const struct change *changes)
{
	struct change *back = NULL, **end = &back;
	struct git git = snapshot_scratch_index(w);
	struct strv paths = { 0 };
	const char *path;
	struct buf out;

	for (const struct change *c = changes; c != NULL; c = c->next) {
		if (c->from.mode == ENTRY_ABSENT ||
		    c->from.mode == ENTRY_GITLINK)
			continue;
		*end = xcalloc(1, sizeof(**end));
		**end = (struct change){ c->path, c->to, c->from };
		end = &(*end)->next;
	}
	if (back == NULL)
		return paths;

	changes_stage(&git, back);
	git_try(&git, WHOLE, "update-index", "-q", "--refresh", NULL);
	out = git_pipe(&git, NULL, WHOLE, "diff-files", "-z", "--name-only",
	    "--diff-filter=MT", NULL);
	for (size_t at = 0; (path = git_field(&out, &at)) != NULL;)
		strv_add(&paths, path);
	return paths;
}

/* Git calls a file changed if it was committed before it had attributes. */
static bool
is_verbatim(const struct worktree *w, const struct change *c)
{
	const char *id = git_try(&w->bulk, "hash-object", "--no-filters", "--",
	    c->path, NULL);

	return id != NULL && strcmp(id, c->from.id) == 0;
}

/* The changes that are to plain files and links, and free to make. */
static struct change *
sift(struct worktree *w, struct change *changes)
{
	const struct strv unsaved = find_unsaved(w, changes);
	struct change *first = NULL, **end = &first;

	for (struct change *c = changes; c != NULL; c = c->next) {
		if (guarded_has(w, c->path))
			leave(w, c->path, "it configures an agent");
		else if (c->from.mode == ENTRY_GITLINK ||
		    c->to.mode == ENTRY_GITLINK)
			move_nested(w, c);
		else if (strv_has(&unsaved, c->path) && !is_verbatim(w, c))
			leave(w, c->path, "it has edits that git did not save");
		else {
			*end = c;
			end = &c->next;
		}
	}
	*end = NULL;
	return first;
}

/* Git removes what its index has and the empty tree lacks, folders too. */
static struct buf
remove_absent(const struct worktree *w, const struct change *changes)
{
	struct change *doomed = NULL;
	struct buf paths = { 0 };
	struct git git;

	for (const struct change *c = changes; c != NULL; c = c->next) {
		struct change *next = doomed;

		if (c->to.mode != ENTRY_ABSENT)
			continue;
		doomed = xcalloc(1, sizeof(*doomed));
		*doomed = (struct change){ c->path, c->to, c->from, next };
		add_path(&paths, c->path);
	}
	if (doomed == NULL)
		return paths;

	git = snapshot_scratch_index(w);
	changes_stage(&git, doomed);
	git_ask(&git, WHOLE, "read-tree", "--reset", "-u",
	    git_empty_tree(&w->shared), NULL);
	return paths;
}

/* Whether something has this name, or stands where a folder of it must. */
static bool
is_taken(const struct worktree *w, const char *path)
{
	char *whole = xasprintf("%s/%s", w->files, path);
	char *end = whole + strlen(w->files);
	bool there, last;
	struct stat st;

	do {
		end += 1 + strcspn(end + 1, "/");
		last = *end == '\0';
		*end = '\0';
		there = lstat(whole, &st) == 0;
		*end = '/';
	} while (there && !last && S_ISDIR(st.st_mode));
	free(whole);
	return there;
}

const char *
place_find_ignored(const struct worktree *w, const char *from, const char *to)
{
	struct strv ignored = { 0 };

	provided_ignored(w, &ignored);
	for (const struct change *c = changes_between(&w->shared, from, to);
	     c != NULL; c = c->next) {
		if (c->from.mode != ENTRY_ABSENT || !is_taken(w, c->path))
			continue;
		STRV_FOREACH(path, &ignored)
			if (path_within(path, c->path) ||
			    path_within(c->path, path))
				return c->path;
	}
	return NULL;
}

static struct buf
choose_writes(struct worktree *w, const struct change *changes)
{
	struct buf paths = { 0 };

	for (const struct change *c = changes; c != NULL; c = c->next)
		if (c->from.mode == ENTRY_ABSENT && is_taken(w, c->path))
			leave(w, c->path, "something ignored is in its place");
		else if (c->to.mode != ENTRY_ABSENT)
			add_path(&paths, c->path);
	return paths;
}

/*
 * A commit lacks the files that were ignored when it was made, and only its own
 * rules can tell which those are.  What its parent had was deleted, not
 * ignored.
 */
static struct buf
find_omitted(struct worktree *w, const char *commit, const struct buf *removed)
{
	struct buf asked = { 0 }, paths = { 0 };
	struct command check = { .input = &asked };
	const char *path, *parent;
	struct git git;

	/* A name that starts with a colon would be taken for a pattern. */
	for (size_t at = 0; (path = git_field(removed, &at)) != NULL;)
		if (!is_taken(w, path)) {
			buf_adds(&asked, "./");
			add_path(&asked, path);
		}
	if (asked.len == 0)
		return paths;

	git = snapshot_scratch_index(w);
	parent = git_commit(&w->shared, xasprintf("%s^", commit));
	git_ask(&git, WHOLE, "read-tree", git_tree(&w->shared, parent), NULL);
	if (git_run(&git, &check, ARGV("check-ignore", "-z", "--stdin")) > 1)
		job_fail("git cannot tell which files are ignored: %s",
		    buf_str(&check.err));

	for (size_t at = 0; (path = git_field(&check.out, &at)) != NULL;)
		if (text_starts(path, "./")) {
			add_path(&paths, path + strlen("./"));
			leave(w, path + strlen("./"), "it was ignored then");
		}
	return paths;
}

void
place_files(struct worktree *w, const char *from, const char *to)
{
	const struct change *changes = sift(w,
	    changes_between(&w->shared, from, to));
	struct buf removed, written, ignored;

	room_require(w, w->files, from, to);
	overlooked_delete(w, changes);
	removed = remove_absent(w, changes);
	written = choose_writes(w, changes);
	place_paths(w, to, &written);
	ignored = find_omitted(w, to, &removed);
	place_paths(w, from, &ignored);
}

void
place_head(const struct worktree *w, const char *from, const char *to)
{
	overlooked_stage(w, changes_between(&w->shared, from, to));
	git_ask(&w->inner, "update-ref", "-m", "toyon: move", "HEAD", to, from,
	    NULL);
}
