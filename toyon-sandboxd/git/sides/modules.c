/* Submodules. */

#include <string.h>

#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/import.h"
#include "toyon-sandboxd/git/sides/lfs.h"
#include "toyon-sandboxd/git/sides/modules.h"
#include "toyon-sandboxd/git/sides/private.h"
#include "toyon-sandboxd/jobs/job.h"

/*
 * The record has two lines for each: its folder below the top, and its git
 * directory below the shared or the private one, both with a slash in front.
 * The top itself has "" for both.
 */
struct module {
	const char *path, *place;
	const char *private_dir;
	struct git lender, inside;
};

static struct module
module_at(const struct worktree *w, const char *path, const char *place)
{
	struct module m = { .path = path, .place = place, .inside = w->bulk };

	m.private_dir = xasprintf("%s%s", w->private_dir, place);
	m.lender.dir = xasprintf("%s%s", w->spec->gitdir, place);
	m.lender.folder = m.lender.dir;
	m.inside.folder = xasprintf("%s%s", w->files, path);
	return m;
}

static struct strv
read_record(const struct worktree *w)
{
	struct strv lines = { 0 };

	strv_split(&lines, disk_read(worktree_path(w, "modules")), "\n");
	return lines;
}

/* What the commit's .gitmodules calls the one at path, or NULL. */
static const char *
find_name(const struct git *git, const char *commit, const char *path)
{
	struct command list = { 0 };
	const char *pair, *ending = xasprintf(".path\n%s", path);

	git_run(git, &list,
	    ARGV("config", "--no-includes", "-z", "--blob",
		xasprintf("%s:.gitmodules", commit), "--list"));
	for (size_t at = 0; (pair = git_field(&list.out, &at)) != NULL;)
		if (text_starts(pair, "submodule.") &&
		    text_ends(pair, ending)) {
			pair += strlen("submodule.");
			return xstrndup(pair,
			    strnlen(pair, strlen(pair) - strlen(ending)));
		}
	return NULL;
}

static void
make_module(const struct worktree *w, const struct module *m, const char *id)
{
	struct buf config = { 0 }, gitfile = { 0 };
	struct command tee = { .argv = ARGV("tee", ".git"), .input = &gitfile };

	/* git submodule update fetches even a commit that it can borrow. */
	config_add(&config, "remote.origin.url", m->private_dir);
	config_add(&config, "protocol.file.allow", "always");
	private_create(m->private_dir, m->inside.folder, &m->lender, id,
	    buf_str(&config));
	disk_write(xasprintf("%s/shallow", m->private_dir),
	    disk_read(xasprintf("%s/shallow", m->lender.dir)));
	git_ask(&m->lender, "update-ref",
	    worktree_ref(w, xasprintf("keep/%s", id)), id, NULL);

	buf_addf(&gitfile, "gitdir: %s\n", m->private_dir);
	if (git_run_program(&m->inside, &tee) != 0)
		job_fail("cannot check out the submodule %s: %s", m->path + 1,
		    buf_str(&tee.err));
	git_ask(&m->inside, "read-tree", "--reset", w->files_stay ? "-i" : "-u",
	    id, NULL);
}

static void
check_out_under(const struct worktree *w, const struct module *parent,
    const char *commit, const struct change *files)
{
	const char *record = worktree_path(w, "modules");

	for (const struct change *c = files; c != NULL; c = c->next) {
		const char *name = c->to.mode == ENTRY_GITLINK ?
		    find_name(&parent->lender, commit, c->path) :
		    NULL;
		struct module m;

		if (name == NULL || strchr(c->path, '\n') != NULL)
			continue;
		m = module_at(w, xasprintf("%s/%s", parent->path, c->path),
		    xasprintf("%s/modules/%s", parent->place, name));

		/* One that the user has not fetched stays an empty folder. */
		if (!path_is_clean(m.place) ||
		    !disk_has(m.lender.dir, "HEAD") ||
		    *git_commit(&m.lender, c->to.id) == '\0')
			continue;

		disk_write(record,
		    xasprintf("%s%s\n%s\n", disk_read(record), m.path,
			m.place));
		make_module(w, &m, c->to.id);
		git_ask(&parent->inside, "config",
		    xasprintf("submodule.%s.url", name), m.private_dir, NULL);
		check_out_under(w, &m, c->to.id,
		    changes_between(&m.lender, "", c->to.id));
	}
}

void
modules_check_out(const struct worktree *w, const char *commit,
    const struct change *files)
{
	struct module top = module_at(w, "", "");

	check_out_under(w, &top, commit, files);
}

static struct module
find_module(const struct worktree *w, const char *path)
{
	struct strv lines = read_record(w);

	for (size_t i = 0; i + 1 < lines.n; i += 2)
		if (strcmp(lines.v[i], path) == 0)
			return module_at(w, path, lines.v[i + 1]);
	job_fail("%s is a repository of its own that %s has no clone of, so "
		 "its files would not land; make them plain files (git rm "
		 "--cached it, and remove its .git), or merge %s yourself",
	    path + 1, w->spec->root, w->spec->branch);
}

/* Whether a ref that will outlast the worktree leads to the commit. */
static bool
is_safe(const struct git *lender, const char *id)
{
	const char *stray = git_try(lender, "rev-list", "--max-count=1", id,
	    "--not", "--branches", "--remotes", "--tags", NULL);

	return stray != NULL && *stray == '\0';
}

static void
import_under(const struct worktree *w, const char *path,
    const struct change *changes)
{
	for (const struct change *c = changes; c != NULL; c = c->next) {
		const char *id = c->to.id, *known = "";
		struct module m;

		if (c->to.mode != ENTRY_GITLINK)
			continue;
		m = find_module(w, xasprintf("%s/%s", path, c->path));
		if (is_safe(&m.lender, id))
			continue;
		if (c->from.mode == ENTRY_GITLINK)
			known = git_commit(&m.lender, c->from.id);

		import_commit(&m.inside, &m.lender, id, known);
		lfs_require(&m.inside, m.private_dir, &m.lender, id, known);
		import_under(w, m.path, changes_between(&m.lender, known, id));
		git_ask(&m.lender, "update-ref",
		    xasprintf("%s-%.8s", w->branch, id), id, NULL);
	}
}

void
modules_import(const struct worktree *w, const struct change *changes)
{
	import_under(w, "", changes);
}

void
modules_follow(const struct worktree *w, const char *from, const char *to)
{
	for (const struct change *c = changes_between(&w->shared, from, to);
	     c != NULL; c = c->next) {
		struct git module = w->inner;

		module.folder = xasprintf("%s/%s", w->files, c->path);
		if (c->from.mode == ENTRY_GITLINK &&
		    c->to.mode == ENTRY_GITLINK &&
		    strcmp(git_commit(&module, "HEAD"), c->from.id) == 0)
			git_try(&w->bulk, "--literal-pathspecs", "submodule",
			    "update", "--quiet", "--checkout", "--recursive",
			    "--", c->path, NULL);
	}
}

void
modules_lenders(const struct worktree *w, struct strv *git_dirs)
{
	struct strv lines = read_record(w);

	for (size_t i = 1; i < lines.n; i += 2)
		strv_addf(git_dirs, "%s%s", w->spec->gitdir, lines.v[i]);
}
