/*
 * Sending what package managers download and install to the project's cache.
 *
 * A sandbox can replace anything in the cache with a link, so nothing in it is
 * opened or mounted from outside: tools are sent there by variables and links.
 * ~/.cache as a whole stays scratch, because agents keep code of their own in
 * it, which a dev server must not be able to change.
 */

#include <stdlib.h>

#include "lib/file.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/tools/caches.h"
#include "toyon-sandboxd/tools/habitat.h"

#define WHY "downloaded before"

/* A variable, or a path in the home, and what it stands for in the cache. */
struct route {
	const char *from;
	const char *to;
};

static const struct route variables[] = {
	{ "BUN_INSTALL_BIN", CACHES_BIN },
	{ "BUN_INSTALL_CACHE_DIR", "bun" },
	{ "BUN_INSTALL_GLOBAL_DIR", CACHES_PREFIX "/bun" },
	{ "CARGO_INSTALL_ROOT", CACHES_PREFIX },
	{ "CCACHE_DIR", "ccache" },
	{ "COREPACK_HOME", "corepack" },
	{ "DENO_DIR", "deno" },
	{ "GEM_HOME", "gems" },
	{ "GOBIN", CACHES_BIN },
	{ "GOCACHE", "go/build" },
	{ "GOMODCACHE", "go/mod" },
	{ "GRADLE_USER_HOME", "gradle" },
	{ "PIPX_BIN_DIR", CACHES_BIN },
	{ "PIPX_HOME", CACHES_PREFIX "/pipx" },
	{ "PIP_CACHE_DIR", "pip" },
	{ "PLAYWRIGHT_BROWSERS_PATH", "playwright" },
	{ "POETRY_CACHE_DIR", "poetry" },
	{ "PRE_COMMIT_HOME", "pre-commit" },
	{ "PUPPETEER_CACHE_DIR", "puppeteer" },
	{ "UV_CACHE_DIR", "uv" },
	{ "UV_TOOL_BIN_DIR", CACHES_BIN },
	{ "UV_TOOL_DIR", CACHES_PREFIX "/uv" },
	{ "YARN_GLOBAL_FOLDER", "yarn-global" },
	{ "npm_config_cache", "npm" },
	{ "pnpm_config_store_dir", "pnpm" },
};

/* For tools with no variable, or one that would move their settings too. */
static const struct route folders[] = {
	{ ".cache/node-gyp", "node-gyp" },
	{ ".cache/pnpm", "pnpm-metadata" },
	{ ".cache/yarn", "yarn" },
	{ ".cargo/git", "cargo-git" },
	{ ".cargo/registry", "cargo-registry" },
	{ ".m2/repository", "maven" },
};

/* Worktrees that share a cache must share the locks on it. */
static const struct route locks[] = {
	{ ".cargo/.package-cache", "cargo-lock" },
	{ ".cargo/.package-cache-mutate", "cargo-lock-mutate" },
};

/* What the user has fetched already, each in a subfolder that has the mark. */
static const struct download {
	const char *variable;
	const char *root;
	const char *under;
	const char *mark;
	const char *to;
} downloads[] = {
	{ "COREPACK_HOME", ".cache/node/corepack", "/v1/npm", ".corepack",
	    "corepack/v1/npm" },
	{ "COREPACK_HOME", ".cache/node/corepack", "/v1/pnpm", ".corepack",
	    "corepack/v1/pnpm" },
	{ "COREPACK_HOME", ".cache/node/corepack", "/v1/yarn", ".corepack",
	    "corepack/v1/yarn" },

	/* The mark keeps out the browser profiles that lie beside these. */
	{ "PLAYWRIGHT_BROWSERS_PATH", ".cache/ms-playwright", "",
	    "INSTALLATION_COMPLETE", "playwright" },
};

static void
seed(struct boundary *boundary, const char *folder, const char *name,
    const char *target)
{
	char *path = xasprintf("%s/%s", folder, name);

	boundary_seed(boundary, path, target);
	free(path);
}

static void
set_variable(struct boundary *boundary, const char *cache, struct route route)
{
	char *path = xasprintf("%s/%s", cache, route.to);

	strv_setenv(boundary_env(boundary), route.from, path);
	free(path);
}

static void
link_home(struct boundary *boundary, const char *cache, struct route route)
{
	char *path = habitat_in_home(route.from);
	char *target = xasprintf("%s/%s", cache, route.to);

	boundary_link(boundary, path, target);
	free(target);
	free(path);
}

/* Links, so that the tool can still put other versions beside them. */
static void
reuse(struct boundary *boundary, const char *cache, const struct download *kind)
{
	char *root = habitat_find(kind->variable, kind->root);
	char *from = xasprintf("%s%s", root, kind->under);
	char *to = xasprintf("%s/%s", cache, kind->to);
	struct strv names = { 0 };

	file_list_visible(from, &names);
	STRV_FOREACH(name, &names) {
		char *path = xasprintf("%s/%s", from, name);

		if (habitat_has(path, kind->mark) &&
		    boundary_show(boundary, path, WHY))
			seed(boundary, to, name, path);
		free(path);
	}
	strv_free(&names);
	free(to);
	free(from);
	free(root);
}

/* pnpm before 11 has only npm's variables, and npm warns of those for pnpm. */
static void
direct_pnpm(struct boundary *boundary, const char *cache)
{
	char *path = habitat_in_home(".config/pnpm/rc");
	char *text = xasprintf("store-dir=%s/pnpm\n"
			       "global-dir=%s/" CACHES_PREFIX "/pnpm\n"
			       "global-bin-dir=%s/" CACHES_BIN "\n",
	    cache, cache, cache);

	boundary_file(boundary, path, text);
	free(text);
	free(path);
}

void
caches_furnish(struct boundary *boundary, const char *cache)
{
	char *scratch = habitat_in_home(".cache");

	/* Without it, yarn run by root looks under /usr/local. */
	strv_setenv(boundary_env(boundary), "XDG_CACHE_HOME", scratch);
	free(scratch);

	for (size_t i = 0; i < nitems(variables); i++)
		set_variable(boundary, cache, variables[i]);
	for (size_t i = 0; i < nitems(folders); i++) {
		seed(boundary, cache, folders[i].to, NULL);
		link_home(boundary, cache, folders[i]);
	}
	for (size_t i = 0; i < nitems(locks); i++)
		link_home(boundary, cache, locks[i]);
	for (size_t i = 0; i < nitems(downloads); i++)
		reuse(boundary, cache, &downloads[i]);
	direct_pnpm(boundary, cache);

	seed(boundary, cache, CACHES_BIN, NULL);
	seed(boundary, cache, CACHES_PREFIX "/lib", NULL);
}
