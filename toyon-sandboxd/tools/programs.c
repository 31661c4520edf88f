/*
 * The programs that a command inside finds by name.
 *
 * A folder such as ~/bin mixes installed programs with the user's own scripts,
 * which may have a password in them, and with links to anywhere.  So it is
 * rebuilt entry by entry, and a link shows nothing that was not shown anyway.
 */

#include <sys/stat.h>

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/tools/habitat.h"
#include "toyon-sandboxd/tools/programs.h"
#include "toyon-sandboxd/tools/toolchains.h"

#define SYSTEM_PATH "/usr/local/bin:/usr/bin:/bin"

/* Each program costs a mount.  A longer folder needs a rule of the user's. */
#define MAX_ENTRIES 256

/* The launcher that pip writes for a package's command is shorter than this. */
#define LAUNCHER_SIZE 512

static const char *const system_folders[] = { "/bin", "/sbin", "/usr", "/opt",
	NULL };

/* Inside, these are other folders altogether. */
static const char *const replaced_folders[] = { "/dev", "/proc", "/run", "/tmp",
	"/var/tmp", NULL };

static bool
within_any(const char *path, const char *const *folders)
{
	for (; *folders != NULL; folders++)
		if (path_within(path, *folders))
			return true;
	return false;
}

static bool
is_in_home(const char *path)
{
	return text_starts(path, home_user());
}

static bool
is_shown(const struct toolchains *found, const char *path)
{
	return within_any(path, strv_list(&found->shown)) ||
	    (within_any(path, system_folders) && !is_in_home(path));
}

/* Whether a file was compiled or generated, rather than written by hand. */
static bool
is_installed_program(const char *path)
{
	char head[LAUNCHER_SIZE + 1] = "";
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	ssize_t len;

	if (fd == -1)
		return false;
	len = read(fd, head, LAUNCHER_SIZE);
	close(fd);

	/* Linux's, and macOS's for one processor or for several. */
	if (text_starts(head, "\177ELF") ||
	    text_starts(head, "\317\372\355\376") ||
	    text_starts(head, "\312\376\272\276"))
		return true;
	return len < LAUNCHER_SIZE && text_starts(head, "#!") &&
	    strstr(head, "\n    sys.argv[0] = ") != NULL &&
	    strstr(head, "\n    sys.exit(") != NULL;
}

static void
show_entry(struct toolchains *found, const char *path)
{
	struct stat st;
	char *target;

	if (lstat(path, &st) == -1)
		return;

	if (S_ISLNK(st.st_mode) && (target = realpath(path, NULL)) != NULL) {
		boundary_link(found->boundary, path, target);
		free(target);
	} else if (S_ISREG(st.st_mode) && (st.st_mode & S_IXUSR) != 0 &&
	    is_installed_program(path))
		boundary_show(found->boundary, path, "a program on your PATH");
}

static void
show_entries(struct toolchains *found, const char *folder)
{
	struct strv names = { 0 };

	file_list_visible(folder, &names);
	if (names.n > MAX_ENTRIES)
		strv_free(&names);
	STRV_FOREACH(name, &names) {
		char *path = xasprintf("%s/%s", folder, name);

		show_entry(found, path);
		free(path);
	}
	strv_free(&names);
}

static bool
can_be_inside(const char *real)
{
	return !path_within(real, home_dir()) &&
	    (is_in_home(real) || !within_any(real, replaced_folders));
}

static void
add_folder(struct toolchains *found, const char *folder, struct strv *path)
{
	char *real;

	/* Shims look for their own folder on PATH, so its spelling is kept. */
	if (path_is_clean(folder) && is_shown(found, folder)) {
		strv_add_once(path, folder);
		return;
	}

	/* fnm and Nix put links on PATH, from places that are not shown. */
	if (folder[0] != '/' || (real = realpath(folder, NULL)) == NULL)
		return;
	if (can_be_inside(real) && !strv_has(path, real)) {
		if (!is_shown(found, real))
			toolchains_show_around(found, real);
		if (!is_shown(found, real))
			show_entries(found, real);
		strv_add(path, real);
	}
	free(real);
}

/*
 * A service's PATH lacks what a shell's startup file would put before the
 * system's folders.  One with a folder of the home has been through such a
 * file, unless toyonctl service install has taken the versions' folders out.
 */
static void
add_given(struct strv *folders, const char *given, const struct strv *bins)
{
	struct strv all = { 0 }, system = { 0 };
	bool bare = true;

	strv_split(&all, given, ":");
	strv_split(&system, SYSTEM_PATH, ":");
	STRV_FOREACH(folder, &all)
		bare &= !is_in_home(folder) || text_ends(folder, "/.local/bin");
	bare |= getenv("TOYON_SERVICE") != NULL;
	STRV_FOREACH(folder, &all) {
		if (bare && strv_has(&system, folder)) {
			strv_extend(folders, strv_list(bins));
			bare = false;
		}
		strv_add(folders, folder);
	}
	strv_free(&system);
	strv_free(&all);
}

void
programs_furnish(struct boundary *boundary, const char *last)
{
	struct toolchains found = { .boundary = boundary };
	struct strv folders = { 0 }, path = { 0 };
	const char *given = getenv("PATH");
	char *text = habitat_in_home(".local/bin");

	toolchains_show_known(&found);

	add_given(&folders, given == NULL ? "" : given, &found.bins);
	strv_extend(&folders, strv_list(&found.bins));
	strv_add(&folders, text);
	strv_split(&folders, SYSTEM_PATH, ":");
	STRV_FOREACH(folder, &folders)
		add_folder(&found, folder, &path);
	strv_add(&path, last);

	free(text);
	text = strv_join(&path, ":");
	strv_setenv(boundary_env(boundary), "PATH", text);

	free(text);
	strv_free(&path);
	strv_free(&folders);
	strv_free(&found.bins);
	strv_free(&found.shown);
}
