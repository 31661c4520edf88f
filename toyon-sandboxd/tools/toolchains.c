/*
 * The compilers, runtimes and version managers that the user installed.
 *
 * A manager's folder also holds credentials, history and other projects'
 * packages, so only named parts are shown.  The folder around them is then part
 * of the scratch home, which gives the manager room for its locks and state.
 */

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/tools/habitat.h"
#include "toyon-sandboxd/tools/toolchains.h"

#define WHY "a toolchain"
#define WHOLE "."
#define MAX_ALIASES 4

/* Lists are of paths under the root, with spaces between. */
struct toolchain {
	const char *variable; /* moves the root, if not NULL */
	const char *root;
	const char *parts;
	const char *bins;
	const char *hidden;
	const char *shim; /* one of those that a rehash rewrites */
	bool moved;	  /* inside, the root is elsewhere: see caches.c */
};

static const struct toolchain known[] = {
	{ "NVM_DIR", ".nvm", "versions alias nvm.sh nvm-exec" },
	{ "FNM_DIR", ".local/share/fnm", "fnm node-versions aliases",
	    "aliases/default/bin" },
	{ "FNM_DIR", ".fnm", "fnm node-versions aliases",
	    "aliases/default/bin" },
	{ "VOLTA_HOME", ".volta", "bin tools layout.v3 layout.v4", "bin" },
	{ "MISE_DATA_DIR", ".local/share/mise", "installs plugins shims",
	    "shims" },
	{ "ASDF_DATA_DIR", ".asdf",
	    "asdf.sh bin lib version.txt installs plugins shims", "shims bin" },
	{ "PYENV_ROOT", ".pyenv",
	    "bin libexec plugins pyenv.d version versions", "shims bin",
	    .shim = "python" },
	{ "RBENV_ROOT", ".rbenv",
	    "bin libexec plugins rbenv.d version versions", "shims bin",
	    .shim = "ruby" },
	{ "RUSTUP_HOME", ".rustup", "toolchains settings.toml" },
	{ "CARGO_HOME", ".cargo", "bin env", "bin",
	    "credentials credentials.toml", .moved = true },
	{ "GOROOT", "/usr/local/go", WHOLE, "bin" },
	{ "GOPATH", "go", "bin", "bin", .moved = true },
	{ "BUN_INSTALL", ".bun", "bin install/global", "bin", .moved = true },
	{ "DENO_INSTALL", ".deno", "bin", "bin" },
	{ "PNPM_HOME", ".local/share/pnpm", WHOLE, WHOLE " bin", "store",
	    .moved = true },
	{ "UV_PYTHON_INSTALL_DIR", ".local/share/uv/python", WHOLE },
	{ "UV_TOOL_DIR", ".local/share/uv/tools", WHOLE, .moved = true },
	{ "PIPX_HOME", ".local/share/pipx", "venvs shared", .moved = true },
	{ "PIPX_HOME", ".local/pipx", "venvs shared", .moved = true },
	{ "PYTHONUSERBASE", ".local", "lib" },
	{ "SDKMAN_DIR", ".sdkman", "candidates",
	    "candidates/java/current/bin candidates/gradle/current/bin "
	    "candidates/maven/current/bin" },
	{ "JAVA_HOME", ".sdkman/candidates/java/current", WHOLE },
	{ "HOMEBREW_PREFIX", "/home/linuxbrew/.linuxbrew",
	    "Cellar bin etc include lib opt sbin share", "bin" },
	{ NULL, "/nix", "store" },
	{ NULL, ".tool-versions", WHOLE },
};

/* Those that may be anywhere, known by a path that each has. */
static const struct {
	const char *mark;
	struct toolchain toolchain;
} unpacked[] = {
	{ "lib/node_modules", { .parts = "lib/node_modules include/node" } },
	{ "pkg/tool", { .parts = WHOLE } },	  /* Go */
	{ "lib/jrt-fs.jar", { .parts = WHOLE } }, /* Java */
	{ "conda-meta", { .parts = WHOLE, .hidden = ".condarc" } },
};

static void
paths_under(const char *root, const char *list, struct strv *paths)
{
	struct strv parts = { 0 };

	strv_split(&parts, list == NULL ? "" : list, " ");
	STRV_FOREACH(part, &parts) {
		if (!habitat_has(root, part) && strcmp(part, WHOLE) != 0)
			continue;
		if (strcmp(part, WHOLE) == 0)
			strv_add(paths, root);
		else
			strv_addf(paths, "%s/%s", root, part);
	}
	strv_free(&parts);
}

/* A root such as ~/.local is shared with every program's private data. */
static bool
holds_private_data(const char *path)
{
	char *data = habitat_find(NULL, ".local/share/");
	char *config = habitat_find(NULL, ".config/");
	char *folder = xasprintf("%s/", path);
	bool holds = text_starts(data, folder) || text_starts(config, folder);

	free(folder);
	free(config);
	free(data);
	return holds;
}

/* Whether it lies in the home with no link on the way from there. */
static bool
is_room_in_home(const char *folder)
{
	char *home = realpath(home_user(), NULL),
	     *real = realpath(folder, NULL);
	bool room = home != NULL && real != NULL && path_within(real, home) &&
	    text_starts(folder, home_user()) &&
	    text_ends(folder, real + strlen(home));

	free(real);
	free(home);
	return room;
}

/*
 * A rehash must be able to write among the shims.  They are all one script that
 * acts on its own name, so links to one of them stand in for the rest.
 */
static void
show_shims(struct toolchains *found, const char *root, const char *model)
{
	char *folder = xasprintf("%s/shims", root);
	char *path = xasprintf("%s/%s", folder, model);
	struct strv names = { 0 };

	if (!is_room_in_home(folder))
		boundary_show(found->boundary, folder, WHY);
	else if (boundary_show(found->boundary, path, WHY))
		file_list_visible(folder, &names);
	strv_remove(&names, model);
	STRV_FOREACH(name, &names) {
		free(path);
		path = xasprintf("%s/%s", folder, name);
		boundary_link(found->boundary, path, model);
	}
	strv_add(&found->shown, folder);

	strv_free(&names);
	free(path);
	free(folder);
}

/* Returns whether any of it is there. */
static bool
show(struct toolchains *found, const struct toolchain *tool, const char *root)
{
	struct strv parts = { 0 }, hidden = { 0 };
	size_t before = found->shown.n;

	paths_under(root, tool->parts, &parts);
	STRV_FOREACH(path, &parts)
		if (!strv_has(&found->shown, path) &&
		    !holds_private_data(path) &&
		    boundary_show(found->boundary, path, WHY))
			strv_add(&found->shown, path);
	strv_free(&parts);
	if (found->shown.n == before)
		return false;

	paths_under(root, tool->hidden, &hidden);
	STRV_FOREACH(path, &hidden)
		boundary_hide(found->boundary, path, "private to a toolchain");
	strv_free(&hidden);

	if (tool->shim != NULL)
		show_shims(found, root, tool->shim);
	paths_under(root, tool->bins, &found->bins);
	return true;
}

/* What nvm's default alias comes to, as the start of a version's name. */
static char *
nvm_default(const char *root)
{
	struct buf target = { 0 };
	char *alias = xstrdup("default"), *path;

	for (int i = 0; i < MAX_ALIASES; i++) {
		path = xasprintf("%s/alias/%s", root, alias);
		if (file_read(path, &target, KB) == 0) {
			buf_trim(&target);
			xstrset(&alias, buf_str(&target));
		}
		buf_free(&target);
		free(path);
	}
	path = xasprintf("v%s.", alias + (alias[0] == 'v'));
	free(alias);
	return path;
}

/* Whether version a, such as v20.1.0, comes after b. */
static bool
is_newer(const char *a, const char *b)
{
	char *a_end, *b_end;
	unsigned long x = 0, y = 0;

	for (; x == y && *a != '\0' && *b != '\0'; a = a_end, b = b_end) {
		x = strtoul(a + 1, &a_end, 10);
		y = strtoul(b + 1, &b_end, 10);
	}
	return x > y;
}

/* nvm has no shims: its shell function picks the default, else the newest. */
static void
add_nvm_bin(struct toolchains *found)
{
	char *root = habitat_find("NVM_DIR", ".nvm");
	char *folder = xasprintf("%s/versions/node", root);
	char *wanted = nvm_default(root);
	const char *newest = "v0", *chosen = "v0";
	struct strv versions = { 0 };

	file_list_visible(folder, &versions);
	STRV_FOREACH(version, &versions) {
		char *dotted = xasprintf("%s.", version);

		if (is_newer(version, newest))
			newest = version;
		if (text_starts(dotted, wanted) && is_newer(version, chosen))
			chosen = version;
		free(dotted);
	}
	if (versions.n > 0)
		strv_addf(&found->bins, "%s/%s/bin", folder,
		    strv_has(&versions, chosen) ? chosen : newest);

	strv_free(&versions);
	free(wanted);
	free(folder);
	free(root);
}

void
toolchains_show_known(struct toolchains *found)
{
	struct strv *env = boundary_env(found->boundary);

	add_nvm_bin(found);
	for (size_t i = 0; i < nitems(known); i++) {
		const struct toolchain *tool = &known[i];
		char *root = habitat_find(tool->variable, tool->root);
		char *usual = tool->root[0] == '/' ?
		    xstrdup(tool->root) :
		    habitat_in_home(tool->root);

		if (show(found, tool, root) && tool->variable != NULL &&
		    !tool->moved &&
		    (getenv(tool->variable) != NULL ||
			strcmp(root, usual) != 0))
			strv_setenv(env, tool->variable, root);
		free(usual);
		free(root);
	}
}

void
toolchains_show_around(struct toolchains *found, const char *bin)
{
	char *root = path_parent(bin);

	for (size_t i = 0; i < nitems(unpacked); i++)
		if (habitat_has(root, unpacked[i].mark))
			show(found, &unpacked[i].toolchain, root);
	free(root);
}
