/*
 * The job that readies a worktree for the archive: it saves the work as a
 * commit, and lists what may be deleted.  It deletes nothing.
 */

#include <sys/stat.h>
#include <sys/time.h>

#include <errno.h>
#include <fts.h>
#include <string.h>

#include "lib/file.h"
#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/archive/shelf.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/history.h"
#include "toyon-sandboxd/git/life/remove.h"
#include "toyon-sandboxd/git/review/listing.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/git/sides/overlooked.h"
#include "toyon-sandboxd/git/sides/snapshot.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/git/sides/verbatim.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"

#define NAMED_MAX 10
#define UNCONVERTED(filter) ":(attr:" filter " !ident !working-tree-encoding)"

/* Ignored folders that only tools write.  A dist or a data may be anyone's. */
static const char *const tool_folders[] = { "node_modules", "bower_components",
	".pnpm-store", ".angular", ".astro", ".next", ".nuxt", ".parcel-cache",
	".svelte-kit", ".turbo", ".vite", "__pycache__", ".tox", ".nox",
	".dart_tool", ".gradle", ".zig-cache", ".stack-work", "Pods" };

/* What marks a cache, Cargo's target for one, and fetched code. */
static const char *const tool_marks[] = { "CACHEDIR.TAG",
	"composer/installed.json" };

/* What npm, pnpm and Yarn write in node_modules when they have finished. */
static const char *const install_marks[] = { ".package-lock.json",
	".modules.yaml", ".yarn-integrity", ".yarn-state.yml" };

static const char *const virtualenv_parts[] = { "bin", "etc", "include", "lib",
	"lib64", "man", "share", "pyvenv.cfg", "CACHEDIR.TAG", ".gitignore",
	".lock", NULL };

/* The linked worktree goes, so it must hold nothing but its index. */
static void
require_outer_at_rest(const struct worktree *w)
{
	if (worktree_midway(w->outer.dir) ||
	    disk_has(w->outer.dir, "BISECT_LOG"))
		job_fail("your own git has a merge or a rebase half done in "
			 "%s; finish it or abort it first",
		    w->files);
	if (strcmp(git_head(&w->outer), w->branch) != 0)
		job_fail("your own git has switched %s away from %s; switch "
			 "back first",
		    w->files, w->spec->branch);
}

/* Without the linked worktree, git gc would take what is staged in it. */
static void
keep_staged(const struct worktree *w)
{
	const char *tree = git_id(git_ask(&w->outer, "write-tree", NULL));

	git_ask(&w->shared, "update-ref", worktree_ref(w, "staged"),
	    history_stand_in(&w->shared, tree, ""), NULL);
}

static void
add_packed(const struct worktree *w, struct buf *list, char kind,
    const char *path)
{
	if (guarded_has(w, path))
		return;
	buf_add(list, &kind, 1);
	buf_add(list, path, strlen(path) + 1);
}

/* By what git says of a file's line ends: "i/EOL w/EOL attr/...". */
static bool
comes_back(const char *ends, bool gains_returns)
{
	if (strstr(ends, "crlf") != NULL || strstr(ends, " w/mixed") != NULL)
		return false;
	if (strstr(ends, " w/lf") != NULL)
		return !gains_returns;

	/* What is said to be text is converted, whatever it holds. */
	return strstr(ends, " attr/text ") == NULL ||
	    strstr(ends, " w/-text") == NULL;
}

/*
 * A new index trusts no time and no flag, so git reads each file.  It lists
 * them in order, one that differs twice.  A line is H, the line ends, a tab and
 * the path; the second has C for H.  Files that git converts stay.
 */
static void
list_files(const struct worktree *w, const struct git *git, struct buf *list)
{
	struct buf out = git_pipe(git, NULL, WHOLE, "ls-files", "-z", "-t",
	    "--eol", "--cached", "--modified", "--", UNCONVERTED("!filter"),
	    UNCONVERTED("filter=lfs"), NULL);
	bool gains_returns = verbatim_gains_returns(w);
	const char *line, *tab;

	for (size_t at = 0; (line = git_field(&out, &at)) != NULL;)
		if (*line == 'H' && out.data[at] != 'C' &&
		    (tab = strchr(line, '\t')) != NULL &&
		    comes_back(xstrndup(line, (size_t)(tab - line)),
			gains_returns))
			add_packed(w, list, PACKED_FILE, tab + 1);
}

/* One may be made among scripts, or hold checkouts that are being edited. */
static bool
is_only_virtualenv(const char *folder)
{
	struct strv entries = { 0 };

	look_list(folder, &entries);
	STRV_FOREACH(path, &entries)
		if (!config_matches(path_name(path), virtualenv_parts))
			return false;
	return true;
}

static bool
is_tool_folder(const struct worktree *w, const char *path)
{
	const char *whole = xasprintf("%s/%s", w->files, path);

	if (disk_has(whole, ".git"))
		return false;
	for (size_t i = 0; i < nitems(tool_folders); i++)
		if (strcmp(path_name(path), tool_folders[i]) == 0)
			return true;
	if (disk_has(whole, "pyvenv.cfg"))
		return is_only_virtualenv(whole);
	for (size_t i = 0; i < nitems(tool_marks); i++)
		if (disk_has(whole, tool_marks[i]))
			return true;
	return strcmp(path_name(path), "vendor") == 0 &&
	    disk_has(whole, "modules.txt");
}

static struct timespec
last_install(const char *folder)
{
	struct timespec last = { 0 };
	struct stat st;

	for (size_t i = 0; i < nitems(install_marks); i++)
		if (lstat(xasprintf("%s/%s", folder, install_marks[i]), &st) ==
			0 &&
		    timespeccmp(&st.st_mtim, &last, >))
			last = st.st_mtim;
	return last;
}

/* A file newer than the last install, or NULL.  Caches start with a dot. */
static const char *
find_edit(const struct worktree *w, const char *path)
{
	const char *folder = xasprintf("%s/%s", w->files, path), *edit = NULL;
	struct timespec installed = last_install(folder);
	FTSENT *e;
	FTS *walk;

	if (installed.tv_sec == 0)
		return NULL;
	walk = fts_open((char *const *)ARGV(folder), FTS_PHYSICAL | FTS_NOCHDIR,
	    NULL);
	if (walk == NULL)
		job_fail("cannot read %s: %s", folder, strerror(errno));

	while (edit == NULL && (e = fts_read(walk)) != NULL)
		if (*e->fts_name == '.' && strcmp(e->fts_name, ".pnpm") != 0)
			fts_set(walk, e, FTS_SKIP);
		else if (e->fts_info == FTS_F &&
		    timespeccmp(&e->fts_statp->st_mtim, &installed, >))
			edit = xstrdup(e->fts_path + strlen(w->files) + 1);
	fts_close(walk);
	return edit;
}

/* Git names a folder, with a slash, if all that it holds is ignored. */
static void
list_dependencies(const struct worktree *w, const struct git *git,
    struct buf *list, struct strv *notes)
{
	struct buf out = git_pipe(git, NULL, WHOLE, "ls-files", "-z",
	    "--others", "--ignored", "--exclude-standard", "--directory", NULL);
	struct strv named = { 0 };
	const char *line;

	for (size_t at = 0; (line = git_field(&out, &at)) != NULL;) {
		const char *path = xstrndup(line, strlen(line) - 1), *edit;

		if (!text_ends(line, "/") || guarded_has(w, path) ||
		    !is_tool_folder(w, path))
			continue;
		if ((edit = find_edit(w, path)) == NULL) {
			add_packed(w, list, PACKED_DEPENDENCIES, path);

			/* Python makes many, and nobody edits them. */
			if (named.n <= NAMED_MAX &&
			    !text_ends(path, "__pycache__"))
				strv_add(&named,
				    named.n < NAMED_MAX ? path : "others");
		} else if (notes->n < NAMED_MAX)
			strv_addf(notes,
			    "%s is kept, as %s has changed since it was "
			    "installed.",
			    path, edit);
	}
	if (named.n > 0)
		strv_addf(notes,
		    "Archiving deletes %s, which tools make again; edits in "
		    "there are not kept.",
		    strv_join(&named, ", "));
}

void
job_pack(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	const char *path = worktree_path(w, "packed"), *work, *unlanded;
	struct strv results = { 0 }, notes = { 0 };
	struct buf list = { 0 };
	struct git git;

	/* Another job may hold the lock while it waits for a command. */
	require_outer_at_rest(w);
	job_stop_sandboxes();
	worktree_lock(w);
	worktree_confine(w, w->folder);

	sync_worktree(w);
	keep_staged(w);

	/* A file that changes after this one is written will not be deleted. */
	disk_remove(worktree_path(w, "unlanded"));
	unlanded = remove_find_unlanded(w);
	disk_write(worktree_path(w, "unlanded"),
	    xasprintf("%s\n", unlanded != NULL ? unlanded : ""));

	work = snapshot_keep(w, worktree_ref(w, "archive"));

	git = snapshot_scratch_index(w);
	git_ask(&git, WHOLE, "read-tree", work, NULL);
	list_files(w, &git, &list);
	list_dependencies(w, &git, &list, &notes);
	if (file_replace(path, buf_str(&list), list.len, 0600) == -1)
		job_fail("cannot write %s: %s", path, strerror(errno));

	listing_measure(w, work, &results);
	strv_extend(&results, strv_list(&notes));
	job_done(strv_list(&results), -1);
}
