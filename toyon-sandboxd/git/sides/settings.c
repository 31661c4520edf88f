/* What git is told about a worktree, on each side of the wall. */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/git/sides/outer.h"
#include "toyon-sandboxd/git/sides/settings.h"

/* None of these holds a secret, signs, or names a program. */
static const char *const carried[] = { "user.name", "user.email", "author.name",
	"author.email", "committer.name", "committer.email", "core.autocrlf",
	"core.eol", "core.safecrlf", "core.whitespace", "core.quotepath",
	"core.commentchar", "core.precomposeunicode", "core.abbrev",
	"commit.cleanup", "diff.algorithm", "diff.renames",
	"i18n.commitencoding", "i18n.logoutputencoding", "init.defaultbranch",
	"merge.conflictstyle", "merge.ff", "merge.renormalize", "pull.rebase",
	"pull.ff", "rebase.autosquash", "rebase.autostash", "rerere.enabled",
	NULL };

static const struct {
	const char *key, *value;
} lfs_filter[] = {
	{ "filter.lfs.clean", "git-lfs clean -- %f" },
	{ "filter.lfs.smudge", "git-lfs smudge -- %f" },
	{ "filter.lfs.process", "git-lfs filter-process" },
	{ "filter.lfs.required", "true" },
}, outer_fixed[] = {
	{ "core.fsmonitor", "false" },
	{ "core.sparseCheckout", "false" },
	{ "core.splitIndex", "false" },
	{ "diff.ignoreSubmodules", "dirty" },
	{ "diff.submodule", "short" },
	{ "fetch.recurseSubmodules", "false" },
	{ "status.submoduleSummary", "false" },
	{ "submodule.recurse", "false" },
};

#define PLAIN_DIFF                                                           \
	"f() { diff -u -L \"a/$1\" -L \"b/$1\" -- \"$2\" \"$5\"; return 0; " \
	"}; f"

/*
 * The agent's .gitattributes chooses among the user's drivers, and no reading
 * of a command tells whether it loads code from its folder.  Git cannot unset
 * a key, so each gets a harmless value.
 */
static const struct {
	const char *pattern, *value;
} disarmed[] = {
	{ "filter.*.clean", "" },
	{ "filter.*.smudge", "" },
	{ "filter.*.process", "" },
	{ "filter.*.required", "false" },
	{ "diff.*.textconv", "cat" },
	{ "diff.*.cachetextconv", "false" },
	{ "diff.*.command", PLAIN_DIFF },
	{ "diff.external", PLAIN_DIFF },
	{ "merge.*.driver", "git merge-file %A %O %B" },
	{ "hook.*.command", "true" },
};

static void
add_lfs_filter(struct buf *text, const struct setting *user)
{
	if (config_get(user, "filter.lfs.clean") == NULL &&
	    config_get(user, "filter.lfs.process") == NULL)
		return;
	for (size_t i = 0; i < nitems(lfs_filter); i++)
		config_add(text, lfs_filter[i].key, lfs_filter[i].value);
}

/* The text of the file that a key names, or of git's default for it. */
static const char *
user_file(const struct worktree *w, const struct setting *user, const char *key,
    const char *usual)
{
	const char *xdg = getenv("XDG_CONFIG_HOME"), *path;

	if (config_get(user, key) != NULL)
		path = git_ask(&w->checkout, "config", "--path", key, NULL);
	else if (xdg != NULL && *xdg != '\0')
		path = xasprintf("%s/git/%s", xdg, usual);
	else
		path = xasprintf("%s/.config/git/%s", home_user(), usual);

	return disk_read(*path == '/' ?
		path :
		xasprintf("%s/%s", w->spec->root, path));
}

/*
 * A guessed setup makes these.  They come first, so any other pattern wins.
 * Elsewhere an egg-info may be a test's fixture, and so somebody's work.
 */
#define PYTHON_LEAVINGS \
	".venv/\n__pycache__/\n/*.egg-info/\n**/src/*.egg-info/\n"

static void
write_patterns(const struct worktree *w, const struct setting *user)
{
	const char *gitdir = w->spec->gitdir;
	const char *global = xasprintf("%s%s", PYTHON_LEAVINGS,
	    text_after_bom(user_file(w, user, "core.excludesfile", "ignore")));
	const char *local = disk_read(xasprintf("%s/info/exclude", gitdir));
	const char *copied = disk_read(worktree_path(w, "copied"));

	disk_write(worktree_path(w, "etc/ignore"), global);
	disk_write(worktree_path(w, "etc/ignore.inner"),
	    xasprintf("%s\n%s\n%s%s", global, local, guarded_ignore_inside(),
		copied));
	disk_write(worktree_path(w, "etc/ignore.outer"),
	    xasprintf("%s\n%s\n%s%s", global, local, guarded_ignore_outside(w),
		copied));
	disk_write(worktree_path(w, "etc/attributes"),
	    xasprintf("%s\n%s",
		user_file(w, user, "core.attributesfile", "attributes"),
		disk_read(xasprintf("%s/info/attributes", gitdir))));
}

static void
write_global(const struct worktree *w, const struct setting *user)
{
	struct buf text = { 0 };

	for (const struct setting *s = user; s != NULL; s = s->next)
		if (config_matches(s->key, carried))
			config_add(&text, s->key, s->value);
	add_lfs_filter(&text, user);
	config_add(&text, "core.excludesFile", worktree_path(w, "etc/ignore"));

	/* A file that the user never fetched stays a pointer. */
	config_add(&text, "lfs.skipDownloadErrors", "true");
	disk_write(worktree_path(w, "etc/gitconfig"), buf_str(&text));
}

static void
write_project(const struct worktree *w, const struct setting *user)
{
	const char *hooks = config_get(user, "core.hookspath");
	struct buf text = { 0 };

	config_add(&text, "core.excludesFile",
	    worktree_path(w, "etc/ignore.inner"));
	config_add(&text, "core.attributesFile",
	    worktree_path(w, "etc/attributes"));

	/* Hooks that are among the files, as husky's are. */
	if (hooks != NULL && *hooks != '/' && *hooks != '~')
		config_add(&text, "core.hooksPath", hooks);
	disk_write(worktree_path(w, "etc/gitconfig.project"), buf_str(&text));
}

static void
write_outer(const struct worktree *w)
{
	const struct setting *user = config_read(&w->outer);
	struct buf text = { 0 };

	buf_adds(&text, "# Toyon rewrites this file.\n");
	config_add(&text, "core.hooksPath", outer_hooks(w));
	for (size_t i = 0; i < nitems(outer_fixed); i++)
		config_add(&text, outer_fixed[i].key, outer_fixed[i].value);
	config_add(&text, "core.excludesFile",
	    worktree_path(w, "etc/ignore.outer"));

	for (const struct setting *s = user; s != NULL; s = s->next)
		for (size_t i = 0; i < nitems(disarmed); i++)
			if (strcmp(s->scope, "worktree") != 0 &&
			    config_matches(s->key, ARGV(disarmed[i].pattern)))
				config_add(&text, s->key, disarmed[i].value);
	add_lfs_filter(&text, user);

	disk_write(xasprintf("%s/config.worktree", w->outer.dir),
	    buf_str(&text));
}

void
settings_refresh(const struct worktree *w)
{
	const struct setting *user = w->config != NULL ?
	    w->config :
	    config_read(&w->checkout);

	write_patterns(w, user);
	write_global(w, user);
	write_project(w, user);
	if (!w->spare)
		write_outer(w);
}

void
settings_copy_attributes(const struct worktree *w, const char *git_dir)
{
	disk_write(xasprintf("%s/info/attributes", git_dir),
	    disk_read(xasprintf("%s/info/attributes", w->spec->gitdir)));
}

static const char *
checkout_settings(const struct worktree *w)
{
	return xasprintf("%s%s", disk_read(worktree_path(w, "etc/gitconfig")),
	    disk_read(worktree_path(w, "etc/attributes")));
}

bool
settings_same_checkout(const struct worktree *w)
{
	const char *before = checkout_settings(w);

	write_patterns(w, w->config);
	write_global(w, w->config);
	return strcmp(before, checkout_settings(w)) == 0;
}

static char *
pattern_for(const char *path)
{
	struct buf text = { 0 };

	buf_adds(&text, "/");
	for (; *path != '\0'; path++)
		buf_addf(&text, strchr("\\*?[ ", *path) ? "\\%c" : "%c", *path);
	return buf_take(&text);
}

/* Each of these files ends with the record, so git need not be asked again. */
void
settings_ignore_copies(const struct worktree *w, const struct strv *paths)
{
	static const char *const files[] = { "copied", "etc/ignore.inner",
		"etc/ignore.outer" };
	struct strv known = { 0 };
	struct buf more = { 0 };

	strv_split(&known, disk_read(worktree_path(w, "copied")), "\n");
	STRV_FOREACH(path, paths)
		if (!strv_has(&known, pattern_for(path)))
			buf_addf(&more, "%s\n", pattern_for(path));

	for (size_t i = nitems(files); i-- > 0;) {
		const char *file = worktree_path(w, files[i]);

		disk_write(file,
		    xasprintf("%s%s", disk_read(file), buf_str(&more)));
	}
}
