/* Guessing the settings of a project that has a package.json. */

#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/system/platform.h"
#include "lib/terms/findings.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/project/guessing.h"
#include "toyond/engine/project/ownports.h"

#define SERVER_NAME_MAX 32

/* A network of their own lets servers keep the ports that they have outside. */
#define OWN_PORTS (PLATFORM_HAS_NAMESPACES ? "unset PORT; " : "")

static json_t *
manifest(const struct guess *g, const char *folder)
{
	char *name = xasprintf("%s%spackage.json", folder, *folder ? "/" : "");
	const char *text = guess_text(g, name);
	char *mistake = NULL;
	json_t *package = *text == '\0' ?
	    NULL :
	    json_load_written(text, strlen(text), name, &mistake);

	free(mistake);
	free(name);
	return package;
}

static const char *
script(const json_t *package, const char *name)
{
	return json_get_string(json_object_get(package, "scripts"), name);
}

static const char *
node_manager(const struct guess *g, const json_t *package)
{
	const char *named = json_get_string(package, "packageManager");

	for (const char *const *m = ARGV("npm", "pnpm", "yarn", "bun");
	     *m != NULL; m++)
		if (named != NULL && text_starts(named, *m))
			return *m;
	if (guess_has(g, "pnpm-lock.yaml") ||
	    guess_has(g, "pnpm-workspace.yaml"))
		return "pnpm";
	if (guess_has(g, "bun.lock") || guess_has(g, "bun.lockb"))
		return "bun";
	return guess_has(g, "yarn.lock") ? "yarn" : "npm";
}

static bool
is_workspace(const struct guess *g, const json_t *package)
{
	return json_object_get(package, "workspaces") != NULL ||
	    guess_has(g, "pnpm-workspace.yaml");
}

/*
 * Not npm ci, which would delete the dependencies that were copied.  Left to
 * itself npm rewrites another version's lockfile, among every worktree's
 * changes, and waits for an audit: over a minute if it is offline.
 */
static const char *
install(const char *manager)
{
	return strcmp(manager, "npm") == 0 ? " install --no-save --no-audit" :
					     " install";
}

static void
guess_install(struct guess *g, const json_t *package, const char *manager)
{
	if (json_object_size(json_object_get(package, "dependencies")) > 0 ||
	    json_object_size(json_object_get(package, "devDependencies")) > 0 ||
	    is_workspace(g, package))
		guess_set_up(g, manager, install(manager));
}

static void
guess_subfolder(struct guess *g, const json_t *top, const char *manager)
{
	for (const char *const *folder =
		 ARGV("apps/web", "web", "frontend", "client");
	     *folder != NULL && json_object_size(g->run) == 0; folder++) {
		json_t *package = manifest(g, *folder);
		char *there = xasprintf("cd %s && %s", *folder, manager);

		if (script(package, "dev") != NULL) {
			if (!is_workspace(g, top))
				guess_set_up(g, there, install(manager));
			guess_serve(g, there, " run dev");
		}
		json_decref(package);
		free(there);
	}
}

enum rank {
	RANK_WEB,
	RANK_PAGES,
	RANK_APP,
	RANK_LIBRARY,
	RANK_NONE /* nothing to run, or nothing that a browser can show */
};

/* How well a member of a monorepo would do as its preview. */
static enum rank
rank_of(const struct guess *g, const char *folder)
{
	json_t *package = manifest(g, folder);
	const char *dev = script(package, "dev");
	enum rank rank = RANK_APP;

	if (dev == NULL ||
	    text_has_any(dev,
		ARGV("expo ", "react-native", "electron", "tauri")))
		rank = RANK_NONE;
	else if (!text_starts(folder, "apps/"))
		rank = RANK_LIBRARY;
	else if (strcmp(folder, "apps/web") == 0)
		rank = RANK_WEB;
	else if (strstr(folder, "doc") == NULL &&
	    text_has_any(dev,
		ARGV("next", "vite", "nuxt", "nuxi", "astro", "remix",
		    "react-router", "ng serve", "webpack")))
		rank = RANK_PAGES;
	json_decref(package);
	return rank;
}

/* Adds the folders of the members of that rank. */
static void
list_members(const struct guess *g, enum rank rank, struct strv *folders)
{
	FINDINGS_FOREACH(f, g->found) {
		char *folder;

		if (strcmp(f[0], FOUND_FILE) != 0 ||
		    !text_ends(f[1], "/package.json") ||
		    !(text_starts(f[1], "apps/") ||
			text_starts(f[1], "packages/")))
			continue;
		folder = path_parent(f[1]);
		if (rank_of(g, folder) == rank)
			strv_add(folders, folder);
		free(folder);
	}
}

/*
 * The name is the whole folder's, since a server called api would set API_URL,
 * over the project's own.
 */
static bool
add_member(json_t *run, const char *folder, const char *manager, bool turbo)
{
	char *name = xstrdup(folder), *slash = strchr(name, '/');
	bool fits;

	if (slash != NULL)
		*slash = '-';
	fits = text_is_id(name) && strlen(name) <= SERVER_NAME_MAX &&
	    strpbrk(name, "_ABCDEFGHIJKLMNOPQRSTUVWXYZ") == NULL;
	if (fits && turbo)
		json_object_set_new(run, name,
		    json_sprintf("%s%s run dev%s --filter=./%s", OWN_PORTS,
			manager, strcmp(manager, "npm") == 0 ? " --" : "",
			folder));
	else if (fits)
		json_object_set_new(run, name,
		    json_sprintf("%scd %s && %s run dev", OWN_PORTS, folder,
			manager));
	free(name);
	return fits;
}

/* Whether the script at the top does no more than run each member's. */
static bool
only_delegates(const char *dev)
{
	return dev == NULL ||
	    (text_has_any(dev,
		 ARGV("turbo ", "pnpm -r", "--recursive", "--parallel",
		     "--workspaces", "workspaces foreach", "lerna run")) &&
		!text_has_any(dev,
		    ARGV("&", ";", "|", "--filter", " -F", "--scope")));
}

/* Under one command, the preview would be whichever had the lowest port. */
static void
guess_members(struct guess *g, const char *dev, const char *manager)
{
	struct strv folders = { 0 };
	json_t *run = json_object();
	bool whole;

	for (enum rank rank = 0; rank < RANK_NONE; rank++)
		list_members(g, rank, &folders);
	whole = folders.n > 1 && folders.n <= GUESS_SERVERS_MAX &&
	    text_starts(folders.v[0], "apps/") && only_delegates(dev);
	STRV_FOREACH(folder, &folders)
		whole &= add_member(run, folder, manager,
		    text_has_any(dev, ARGV("turbo ")));

	if (whole && json_object_size(g->run) == 0)
		json_object_update(g->run, run);
	json_decref(run);
	strv_free(&folders);
}

/* A check must end by itself, ask nothing, and change no file. */
static bool
can_check(const char *command)
{
	return command != NULL &&
	    !text_has_any(command,
		ARGV("no test specified", "--watch", "react-scripts", "--fix",
		    "--write", "--apply", "next lint")) &&
	    !text_starts(command, "ng test");
}

static void
guess_checks(struct guess *g, const json_t *package, const char *manager)
{
	if (can_check(script(package, "test")))
		guess_check(g, manager,
		    strcmp(manager, "bun") == 0 ? " run test" : " test");

	for (const char *const *name = ARGV("typecheck", "type-check",
		 "check-types", "check", "lint");
	     *name != NULL && g->lint == NULL; name++)
		if (can_check(script(package, *name)))
			g->lint = xasprintf("%s run %s", manager, *name);
}

/* Whether one PORT would be fought over, or would break an env file's URL. */
static bool
needs_own_ports(const struct guess *g, const char *dev)
{
	FINDINGS_FOREACH(f, g->found)
		if (strcmp(f[0], FOUND_ENV) == 0 &&
		    strstr(f[2], "http://localhost:") != NULL)
			return true;
	return ownports_are_several(dev);
}

static void
guess_dev(struct guess *g, const char *dev, const char *manager)
{
	char *prefix = xasprintf("%s%s",
	    needs_own_ports(g, dev) ? OWN_PORTS : "", manager);

	guess_serve(g, prefix, " run dev");
	free(prefix);
}

/* No port is passed on: managers differ on "--", and the server is found. */
void
guess_node(struct guess *g)
{
	json_t *package = manifest(g, "");
	const char *manager = node_manager(g, package);

	guess_install(g, package, manager);
	if (is_workspace(g, package))
		guess_members(g, script(package, "dev"), manager);
	if (script(package, "dev") != NULL)
		guess_dev(g, script(package, "dev"), manager);
	if (script(package, "develop") != NULL)
		guess_serve(g, manager, " run develop");
	guess_subfolder(g, package, manager);

	if (script(package, "start") != NULL)
		g->start = xasprintf("%s run start", manager);
	else if (script(package, "serve") != NULL)
		g->start = xasprintf("%s run serve", manager);

	guess_checks(g, package, manager);
	json_decref(package);
}
