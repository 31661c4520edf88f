/* The jobs that make a worktree, and a spare for the next one. */

#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/life/create.h"
#include "toyon-sandboxd/git/life/spare.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/git/sides/handin.h"
#include "toyon-sandboxd/git/sides/linked.h"
#include "toyon-sandboxd/git/sides/modules.h"
#include "toyon-sandboxd/git/sides/outer.h"
#include "toyon-sandboxd/git/sides/private.h"
#include "toyon-sandboxd/git/sides/settings.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/job.h"

/* The commit to start from, or "" in a repository that has none. */
static const char *
find_start(const struct worktree *w)
{
	const struct spec *spec = w->spec;
	struct query *name = git_begin(&w->shared, "check-ref-format",
	    w->branch, NULL);
	const char *start = git_commit(&w->shared, w->base);

	if (git_end_try(name) == NULL)
		job_fail("%s cannot be the name of a branch", spec->branch);
	if (*git_commit(&w->shared, w->branch) != '\0' ||
	    disk_has(w->outer.dir, "."))
		job_fail("%s has a branch or a worktree %s already", spec->root,
		    spec->branch);

	if (*start == '\0' && strcmp(git_head(&w->checkout), w->base) != 0)
		job_fail("%s has no branch %s; switch to the one that work "
			 "should land on, and open the project again",
		    spec->root, spec->base);
	return start;
}

void
create_folders(const struct worktree *w)
{
	const char *gitfile = xasprintf("gitdir: %s\n", w->outer.dir);

	disk_mkdirs(worktree_path(w, "etc"));
	disk_mkdirs(worktree_path(w, "tmp"));
	disk_mkdirs(w->outer.folder);
	disk_mkdirs(w->files);
	disk_write(worktree_path(w, "etc/gitfile.outer"), gitfile);
	disk_write(xasprintf("%s/.git", w->files), gitfile);
}

static void
start_branch(const struct worktree *w, const char *start)
{
	if (*start == '\0')
		return;
	git_ask(&w->shared, "update-ref", worktree_ref(w, "base"), start, NULL);
	if (!outer_move(w, "", start))
		job_fail("%s has a branch %s already", w->spec->root,
		    w->spec->branch);
}

static void
make_private_dir(const struct worktree *w)
{
	const char *dir = w->private_dir;
	struct buf config = { 0 };

	config_add(&config, "core.sparseCheckout", "true");
	config_add(&config, "core.sparseCheckoutCone", "false");
	config_add(&config, "sparse.expectFilesOutsideOfPatterns", "true");
	config_add(&config, "include.path",
	    worktree_path(w, "etc/gitconfig.project"));
	private_create(dir, w->files, &w->shared,
	    xasprintf("ref: %s", w->branch), buf_str(&config));
	settings_copy_attributes(w, dir);

	disk_write(worktree_path(w, "etc/gitfile"),
	    xasprintf("gitdir: %s\n", dir));
}

/* Filters run here, so it happens in a sandbox. */
static struct query *
begin_checkout(struct worktree *w, const char *start)
{
	make_private_dir(w);
	w->inner.sandbox = w->bulk.sandbox = SANDBOX_CHECKOUT;
	handin_refs(w);
	git_ask(&w->bulk, "pack-refs", "--all", NULL);

	if (*start != '\0')
		git_ask(&w->inner, "update-ref", "-m", "toyon: create",
		    w->branch, start, NULL);
	return git_begin(&w->bulk, "read-tree", "--no-sparse-checkout",
	    "--reset", w->files_stay ? "-i" : "-u",
	    *start != '\0' ? start : git_empty_tree(&w->shared), NULL);
}

static void
end_checkout(struct worktree *w, const char *start, struct query *checkout)
{
	const struct change *files = changes_between(&w->shared, "", start);

	git_end_ask(checkout);
	linked_record(w, files);
	guarded_skip(w, files);

	/* After the index, so that a checkpoint can tell a later write. */
	disk_write(xasprintf("%s/info/sparse-checkout", w->private_dir),
	    guarded_sparse_patterns(w));

	modules_check_out(w, start, files);
	job_stop_sandboxes();
}

void
create_private(struct worktree *w, const char *start)
{
	end_checkout(w, start, begin_checkout(w, start));
}

static struct worktree *
enter(const struct spec *spec)
{
	struct worktree *w = worktree_open(spec);

	disk_mkdirs(w->folder);
	worktree_lock(w);
	worktree_confine(w, w->folder);
	sync_mark_start(w);
	return w;
}

/* Reads the user's config, and returns the refs that are to be handed in. */
static const char *
read_repository(struct worktree *w)
{
	struct query *refs = handin_begin_listing(w);

	w->config = config_read(&w->checkout);
	return git_end_ask(refs);
}

static void
make_afresh(struct worktree *w)
{
	const char *start = find_start(w);
	struct query *checkout;

	spare_discard(w);
	create_folders(w);
	outer_create(w);
	settings_refresh(w);
	checkout = begin_checkout(w, start);
	start_branch(w, start);
	end_checkout(w, start, checkout);
}

/*
 * A home that was put back from a backup may name a spare that has become a
 * worktree since.  The mark keeps the undoing of this job off that one's work.
 */
static void
require_new_id(const struct worktree *w, const char *own_ref)
{
	if (!disk_has(w->outer.dir, ".") && *own_ref == '\0')
		return;
	disk_write(worktree_path(w, "foreign"), "\n");
	job_fail("%s has a worktree %s that this TOYON_HOME does not know, and "
		 "that is left as it is; try again, for another id",
	    w->spec->root, w->spec->id);
}

void
job_create(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = enter(spec);
	struct query *own_ref = git_begin(&w->shared, "for-each-ref",
	    "--count=1", worktree_ref(w, ""), NULL);
	const char *refs = read_repository(w);

	require_new_id(w, git_end_ask(own_ref));
	disk_write(worktree_path(w, "project"), spec->root);
	if (!spare_claim(w, refs))
		make_afresh(w);
	sync_mark_branch(w);
}

/* Submodules would need refs in the user's clones, so they have to wait. */
static bool
can_be_spare(const struct worktree *w, const char *start)
{
	for (const struct change *c = changes_between(&w->shared, "", start);
	     c != NULL; c = c->next)
		if (c->to.mode == ENTRY_GITLINK)
			return false;
	return *start != '\0';
}

void
job_spare(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = enter(spec);
	const char *start;

	if (disk_has(w->folder, "project"))
		job_fail("%s is a worktree already", spec->id);
	if (spare_update(w, read_repository(w)) != NULL)
		return;

	w->spare = true;
	spare_discard(w);
	if (!can_be_spare(w, start = find_start(w)))
		return;

	create_folders(w);
	settings_refresh(w);
	create_private(w, start);
	spare_finish(w, start);
}
