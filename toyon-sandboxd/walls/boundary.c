/* The boundary: what goes into the table, and in what order. */

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/tools/tokens.h"
#include "toyon-sandboxd/tools/tools.h"
#include "toyon-sandboxd/walls/fittings.h"
#include "toyon-sandboxd/walls/guard.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/objects.h"
#include "toyon-sandboxd/walls/rules.h"
#include "toyon-sandboxd/walls/system.h"
#include "toyon-sandboxd/walls/table.h"

#define HOME_SIZE "1g"

/* The two sandboxes of a worktree talk to each other's servers here. */
static void
add_shared(struct boundary *b, const char *name, const char *why)
{
	char *path = home_path("worktrees/%s/%s", b->spec->id, name);

	table_add(b,
	    (struct row){
		path, ROW_MACHINE, ACCESS_WRITE, why, NULL, ROW_SOCKETS });
	free(path);
}

static void
add_temp(struct boundary *b)
{
	char *source = home_path("worktrees/%s/%s", b->spec->id,
	    b->kind == SANDBOX_MAIN ? "main-tmp" : "tmp");
	struct row row = { "/tmp", ROW_MOVED, ACCESS_WRITE,
		"this worktree's own temp folder", source, ROW_SOCKETS };

	table_add(b, row);
	row.path = "/var/tmp";
	table_add(b, row);
	free(source);
}

static void
add_worktree(struct boundary *b)
{
	char *gitfile = home_path("worktrees/%s/etc/gitfile", b->spec->id);
	char *dot_git = xasprintf("%s/.git", b->folder);

	add_shared(b, "files", "the worktree");
	add_shared(b, "git", "its private git directory");
	table_add(b,
	    (struct row){ dot_git, ROW_MOVED, ACCESS_PROTECTED,
		"tells git where its settings are", gitfile });
	free(dot_git);
	free(gitfile);
}

static void
add_trial(struct boundary *b)
{
	char *files = home_path("worktrees/%s/trial/files", b->spec->id);

	table_add(b,
	    (struct row){ b->folder, ROW_MOVED, ACCESS_WRITE, "what would land",
		files, ROW_SOCKETS });
	add_shared(b, "trial/git", "its git directory");
	free(files);
}

/* The shared .git is hidden as ever, and so is a file that leads to it. */
static void
add_main_for_writing(struct boundary *b)
{
	char *dot_git = xasprintf("%s/.git", b->folder);

	table_add_own(b, xstrdup(b->folder), ACCESS_WRITE, "the main checkout");
	if (strcmp(dot_git, b->spec->gitdir) != 0 && look_type(dot_git) != 0)
		table_add_own(b, xstrdup(dot_git), ACCESS_PROTECTED,
		    "tells git where its settings are");
	free(dot_git);
}

static void
add_agent(struct boundary *b)
{
	const struct spec *spec = b->spec;

	table_add_own(b, home_path("worktrees/%s/agent", spec->id),
	    ACCESS_WRITE, "the agent's own state");
	if (b->kind == SANDBOX_AGENT) {
		table_add_own(b, home_path("chats/%s", spec->project),
		    ACCESS_READ, "the project's chats");
		table_add_own(b, home_path("worktrees/%s/logs", spec->id),
		    ACCESS_READ, "its dev servers' logs");
	}
	if (*spec->agent != '\0') {
		char *adapter = home_path("agents/%s", spec->agent);

		if (look_type(adapter) == S_IFDIR)
			table_add_own(b, xstrdup(adapter), ACCESS_READ,
			    "the agent's program");
		free(adapter);
	}
}

/*
 * What an agent's rows stand on in the temp folder is a mount point in the work
 * sandbox too, where it could otherwise be swapped for something else.
 */
static void
reserve_agent_paths(struct boundary *b)
{
	STRV_FOREACH(path, &b->spec->agent_read) {
		const struct row *row = table_find(b, path);
		size_t len = strlen(row->path);
		char *first;

		if (row->kind != ROW_MOVED || path[len] == '\0')
			continue;
		first = xstrndup(path, len + 1 + strcspn(path + len + 1, "/"));
		table_add(b,
		    (struct row){ first,
			look_type(first) == S_IFREG ? ROW_TEXT : ROW_FOLDER,
			ACCESS_HIDDEN });
		free(first);
	}
}

static void
hide_folder(struct boundary *b, const char *path, const char *why)
{
	table_add(b, (struct row){ path, ROW_FOLDER, ACCESS_HIDDEN, why });
}

static void
add_home(struct boundary *b)
{
	struct strv links = { 0 };

	b->home = look_resolve(home_user(), &links);
	if (b->home == NULL || strcmp(b->home, "/") == 0)
		fatalx("HOME is %s; set it to a folder of your own, and "
		       "restart Toyon",
		    home_user());
	table_add(b,
	    (struct row){ b->home, ROW_SCRATCH, ACCESS_SCRATCH,
		"a stand-in for your home, which is hidden", HOME_SIZE });
	table_repeat_links(b, &links);
	strv_free(&links);
}

static void
add_gitconfig(struct boundary *b)
{
	char *ours = home_path("worktrees/%s/etc/gitconfig", b->spec->id);
	char *path = xasprintf("%s/.gitconfig", b->home);
	struct buf text = { 0 };

	config_add(&text, "include.path", ours);
	boundary_file(b, path, buf_str(&text));

	/* Where a rule opens the real home, there may be no file to cover. */
	if (table_find(b, b->home)->kind != ROW_SCRATCH)
		strv_setenv(&b->env, "GIT_CONFIG_GLOBAL", ours);
	buf_free(&text);
	free(path);
	free(ours);
}

static void
add_environment(struct boundary *b)
{
	const struct passwd *user = getpwuid(getuid());
	const char *name = user != NULL ? user->pw_name : "user";
	const char *shell = getenv("SHELL");

	strv_setenv(&b->env, "TERM", "xterm-256color");
	for (char **entry = environ; *entry != NULL; entry++)
		if (text_starts(*entry, "LANG=") ||
		    text_starts(*entry, "LC_") || text_starts(*entry, "TZ="))
			strv_add(&b->env, *entry);
	if (getenv("TERM") != NULL)
		strv_setenv(&b->env, "TERM", getenv("TERM"));

	if (shell == NULL && user != NULL)
		shell = user->pw_shell;
	if (shell == NULL || !boundary_show(b, shell, "your shell"))
		shell = "/bin/sh";

	strv_setenv(&b->env, "SHELL", shell);
	strv_setenv(&b->env, "HOME", home_user());
	strv_setenv(&b->env, "USER", name);
	strv_setenv(&b->env, "LOGNAME", name);
	strv_setenv(&b->env, "TMPDIR", "/tmp");
	strv_setenv(&b->env, "TOYON_WORKTREE", b->spec->id);
}

/* A repository that holds the home directory stays hidden, as the home does. */
static void
add_main_checkout(struct boundary *b)
{
	const char *root = b->spec->root;

	strv_setenv(&b->env, "TOYON_ROOT", root);
	if (!path_within(b->home, root))
		table_add_own(b, xstrdup(root), ACCESS_READ,
		    "the main checkout");
}

static void
add_repository(struct boundary *b)
{
	const struct spec *spec = b->spec;

	if (b->kind == SANDBOX_SETUP)
		add_main_checkout(b);
	if (b->kind == SANDBOX_MAIN && !path_within(b->home, spec->root))
		add_main_for_writing(b);
	hide_folder(b, spec->root, "the main checkout");
	hide_folder(b, spec->gitdir, "the shared .git");
}

/* A project that holds the home directory is hidden by the home's stand-in. */
static void
hide_other_projects(struct boundary *b)
{
	STRV_FOREACH(path, &b->spec->others) {
		char *real = look_resolve(path, NULL);

		if (real != NULL && strcmp(real, path) == 0 &&
		    !path_within(b->home, path) &&
		    (table_find(b, path)->flags & (ROW_SYSTEM | ROW_RULE)))
			table_add(b,
			    (struct row){ path, ROW_COVER, ACCESS_HIDDEN,
				"another project; a rule must name it" });
		free(real);
	}
}

static void
fill_install(struct boundary *b)
{
	b->folder = home_path("agents/%s.new", b->spec->agent);
	table_add_own(b, xstrdup(b->folder), ACCESS_WRITE, "the new adapter");
	add_home(b);
	system_add(b);
	add_environment(b);
	tools_furnish(b, "/tmp");
}

static void
fill_login(struct boundary *b)
{
	b->folder = xstrdup("/tmp");
	add_agent(b);
	rules_add(b);
	add_home(b);
	system_add(b);
	add_environment(b);
	tools_furnish(b, "/tmp");
}

/*
 * Last, so that it also holds for what the worktree's rows and the rules' have
 * led to.  The agent keeps its state, its login and its temp folder.
 */
static void
freeze(struct boundary *b)
{
	char *git = home_path("worktrees/%s/git", b->spec->id);

	ROWS_FOREACH(row, b) {
		if (row->access != ACCESS_WRITE ||
		    !(path_within(row->path, b->folder) ||
			path_within(row->path, git) || (row->flags & ROW_RULE)))
			continue;
		row->access = ACCESS_READ;
		row->why = "read-only in plan mode";
	}
	free(git);
}

/* Of two rows for one path the earlier stands, so the order matters. */
static void
fill_worktree(struct boundary *b)
{
	const struct spec *spec = b->spec;
	char *cache = home_path("caches/%s", spec->project);

	if (*spec->project == '\0' || *spec->root == '\0' ||
	    *spec->gitdir == '\0')
		fatalx("worktree %s belongs to no project", spec->id);

	b->folder = b->kind == SANDBOX_MAIN ?
	    xstrdup(spec->root) :
	    home_path("worktrees/%s/files", spec->id);
	if (b->kind == SANDBOX_TRIAL)
		add_trial(b);
	else if (b->kind != SANDBOX_MAIN)
		add_worktree(b);
	table_add_own(b, home_path("worktrees/%s/etc", spec->id), ACCESS_READ,
	    "what Toyon wrote for it");
	table_add_own(b, xstrdup(cache), ACCESS_WRITE,
	    "the project's package caches");
	if (b->kind == SANDBOX_AGENT)
		add_agent(b);
	rules_add(b);
	add_home(b);
	system_add(b);
	add_repository(b);
	hide_other_projects(b);
	rules_guard_programs(b);
	objects_add(b);

	add_environment(b);
	add_gitconfig(b);
	tools_furnish(b, cache);
	if (b->kind == SANDBOX_SETUP)
		tokens_furnish(b);
	reserve_agent_paths(b);
	if (b->kind <= SANDBOX_SETUP)
		guard_add(b);
	if (b->kind == SANDBOX_AGENT && spec->planning)
		freeze(b);
	free(cache);
}

struct boundary *
boundary_new(const struct spec *spec, enum sandbox_kind kind)
{
	struct boundary *b = xcalloc(1, sizeof(*b));

	b->spec = spec;
	b->kind = kind;
	hide_folder(b, "/", "all that is not listed");
	hide_folder(b, home_dir(), "Toyon's token and other worktrees");
	add_temp(b);
	if (kind == SANDBOX_INSTALL)
		fill_install(b);
	else if (kind == SANDBOX_LOGIN)
		fill_login(b);
	else
		fill_worktree(b);
	if (kind == SANDBOX_AGENT || kind == SANDBOX_LOGIN)
		fittings_add(b);
	rules_guard_secrets(b);
	table_settle(b);
	return b;
}
